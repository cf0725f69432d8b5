package dev.unspool.profile;

import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.Binary.Kind;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.FileIdentity;
import dev.unspool.elf.Fingerprint;
import dev.unspool.elf.Sighting;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.process.Task;
import dev.unspool.stack.End;
import dev.unspool.stack.Language;
import dev.unspool.stack.Origin;
import dev.unspool.stack.SampledStack;
import dev.unspool.stack.SourceFrame;
import dev.unspool.symbol.Symbolizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes an {@link Aggregate} of ready-made stacks. Equal arguments always give the same thing. */
public final class AggregateBuilder {

  /** The id of a process or thread, or the CPU, where an input has none. */
  public static final int NONE = -1;

  /** A kernel has some 3,000 tracepoints. */
  private static final int MAX_METRICS = 10_000;

  private final String title;

  private final Binaries binaries;
  private final Symbolizer symbolizer;
  private final Profile profile;
  private final BranchCounts branches;
  private final Map<String, Metric> metrics = new LinkedHashMap<>();
  private final Map<Task, Task> tasks = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();
  private long lostSamples;
  private long madeBy = Long.MAX_VALUE;

  public AggregateBuilder(String title, BinaryFinder finder) {
    this(title, new Symbolizer(finder));
  }

  public AggregateBuilder(String title, Symbolizer symbolizer) {
    this.title = title;
    this.symbolizer = symbolizer;
    binaries = new Binaries(symbolizer.finder());
    profile = new Profile(new FrameTable(binaries));
    branches = new BranchCounts();
  }

  /** {@code unit} is that of its periods: see {@link Metric#unit}. */
  public Metric metric(String name, String unit) {
    return metric(name, unit, true);
  }

  public Metric metric(String name, String unit, boolean hasStacks) {
    Metric metric =
        metrics.computeIfAbsent(
            unit + " " + name, _ -> new Metric(metrics.size(), name, unit, hasStacks));
    if (metrics.size() > MAX_METRICS) {
      throw new Malformed("it is over the limit of " + MAX_METRICS + " events");
    }
    return metric;
  }

  public Task task(int pid, int tid, String comm, String host) {
    return tasks.computeIfAbsent(
        new Task(0, pid, tid, comm, host), _ -> new Task(tasks.size(), pid, tid, comm, host));
  }

  /** For a format that knows nothing of threads. */
  public Task anyTask() {
    return task(NONE, NONE, Location.UNKNOWN, "");
  }

  /** A binary whose kind is told by its name, as perf spells it. */
  public Binary binary(String name, @Nullable BuildId id) {
    return binary(kindOf(name), name, id);
  }

  public Binary binary(Kind kind, String name, @Nullable BuildId id) {
    return binary(kind, name, id, Fingerprint.NONE);
  }

  public Binary binary(Kind kind, String name, @Nullable BuildId id, long fingerprint) {
    FileIdentity identity = FileIdentity.of(id, fingerprint);
    return binaries.intern(kind, name, identity, new Sighting(NONE, Long.MIN_VALUE, madeBy));
  }

  /** The date of the input. A binary without a build id that is newer is not the one that ran. */
  public void madeBy(long timeOfDay) {
    madeBy = timeOfDay;
  }

  public static Kind kindOf(String name) {
    String base = Text.baseName(name);
    if (name.startsWith("[kernel.") || base.startsWith("vmlinux")) {
      return Kind.KERNEL;
    } else if (base.endsWith(".ko") || base.contains(".ko.")) {
      return Kind.MODULE;
    } else if (name.startsWith("[JIT]") || (base.startsWith("perf-") && base.endsWith(".map"))) {
      return Kind.JIT;
    } else if (Language.mappedAs(name) != null) {
      return Kind.LANGUAGE;
    } else if (name.equals("[vdso]")) {
      return Kind.VDSO;
    }
    return name.startsWith("[") || name.equals("//anon") ? Kind.MEMORY : Kind.FILE;
  }

  /** A frame of which only the function is known. */
  public int frame(String function) {
    return frame(
        binaries.get(Binaries.UNKNOWN),
        0,
        Origin.SAMPLED,
        List.of(new SourceFrame(function, null, 0, 0, 0)));
  }

  /**
   * A frame that goes by these levels, the innermost first, and for which no file is read. Without
   * any level it has no name.
   */
  public int frame(Binary binary, long address, Origin origin, List<SourceFrame> levels) {
    return profile.frames().named(binary, address, origin, new Naming(null, List.copyOf(levels)));
  }

  /** A frame that is to be named from its binary. See {@link FrameTable#address}. */
  public int frame(Binary binary, long address, Origin origin) {
    return profile.frames().intern(binary, address, origin);
  }

  /** The stack of a frame on top of its callers, or of {@link StackTree#EMPTY}. */
  public int push(int callers, int frame) {
    return profile.stacks().push(callers, frame);
  }

  /** Throws {@link Malformed} if no stack may have so many frames. */
  public static void checkDepth(long frames) {
    if (frames > SampledStack.MAX_DEPTH) {
      throw new Malformed("a stack is over the limit of " + SampledStack.MAX_DEPTH + " frames");
    }
  }

  /** The labels of a chain that another tool made. */
  public Profile.Labels labels(Metric metric, Task task, int cpu) {
    return new Profile.Labels(metric, task, cpu, End.CHAIN_END, false);
  }

  /** Adds samples whose times are not known. {@code period} is that of them all. */
  public void add(Profile.Labels labels, int stack, long samples, long period) {
    profile.add(labels, leafOf(stack), stack, samples, period);
  }

  /** A wait ends at its time, and so does time that was not sampled. */
  public void addTimed(Profile.Labels labels, int stack, long period, long nanos) {
    int leaf = leafOf(stack);
    Metric metric = labels.metric();
    boolean lasts =
        metric.isOffCpu() || (metric.isTime() && profile.frames().binary(leaf).isNotSampled());
    long start = lasts && nanos > 0 ? Math.clamp(nanos - period, 1, nanos) : nanos;
    profile.timeline().add(start, nanos, profile.add(labels, leaf, stack, 1, period), period);
  }

  private int leafOf(int stack) {
    return stack == StackTree.EMPTY ? frame(Location.UNKNOWN) : profile.stacks().frame(stack);
  }

  public void lost(long samples) {
    long sum = lostSamples + samples;
    lostSamples = sum < 0 ? Long.MAX_VALUE : sum;
  }

  /** Tells the user of something that was passed over. */
  public void warn(String warning) {
    warnings.add(warning);
  }

  public List<String> warnings() {
    return List.copyOf(warnings);
  }

  /** For what the methods above cannot say. */
  public Profile profile() {
    return profile;
  }

  public BranchCounts branches() {
    return branches;
  }

  public Symbolizer symbolizer() {
    return symbolizer;
  }

  public Aggregate build() {
    return new Aggregate(
        title,
        List.copyOf(metrics.values()),
        profile,
        branches,
        symbolizer,
        new StackHealth(profile),
        lostSamples);
  }
}
