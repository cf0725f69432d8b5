package dev.unspool.analysis;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.elf.Binary;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.SampleType;
import dev.unspool.pipeline.InputMode;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.process.AddressSpace;
import dev.unspool.process.Mapping;
import dev.unspool.process.Task;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Metric;
import dev.unspool.profile.MissingFiles;
import dev.unspool.profile.MissingFiles.Generator;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackHealth;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.Language;
import dev.unspool.stack.Origin;
import dev.unspool.stack.SampledStack;
import dev.unspool.symbol.Symbolizer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Adds a recording's samples to a {@link Profile}. */
public final class Aggregator implements SampleSink {
  public enum Detail {
    /**
     * For a reader that keeps no stacks, and yet has to tell of cut ones and of missing files. Of a
     * stack there remain its binaries, and if it is cut, its last frame. So the profile stays small
     * however long the recording is.
     */
    OUTLINE,
    STACKS,
    /** The stacks, and the time of each sample. */
    TIMELINE
  }

  private static final Task ANY_TASK = new Task(0, -1, -1, "", "");

  private final Profile profile;
  private final FrameTable frames;
  private final StackTree stacks;
  private final Detail detail;
  private final Labeller otherLabels;
  private final EventMetrics metrics = new EventMetrics();
  private final CaptureCounter captures = new CaptureCounter();
  private final Map<Binary, Generator> generators = new HashMap<>();
  private final IntArrayList binariesMet = new IntArrayList();

  public Aggregator(FrameTable frames, Detail detail) {
    this(frames, detail, Labeller.NONE);
  }

  /** {@code labels} gives a sample those that it has beyond its event, thread and CPU. */
  public Aggregator(FrameTable frames, Detail detail, Labeller labels) {
    otherLabels = labels;
    this.frames = frames;
    this.detail = detail;
    profile = new Profile(frames);
    stacks = profile.stacks();
  }

  public Profile profile() {
    return profile;
  }

  public List<Metric> metrics(Header header) {
    return metrics.all(header);
  }

  /** {@code mode} is that of the pipeline. */
  public StackHealth health(InputMode mode) {
    return new StackHealth(profile, captures.chains(), captures.dumps(mode));
  }

  public MissingFiles missingFiles(Symbolizer symbolizer) {
    return new MissingFiles(profile, symbolizer, generators);
  }

  @Override
  public SampleSink forBatch() {
    return detail != Detail.OUTLINE && otherLabels.equals(Labeller.NONE) ? new Lookups(this) : this;
  }

  @Override
  public void sample(Sample sample) {
    if (sample.wakes() != 0) {
      otherLabels.noteWakeup(sample);
    }
    if (sample.lasts()) {
      sample.split(time -> otherLabels.nextChange(sample, time), this::addPart);
    } else if (!sample.event().isWakeup()) { // it only describes a wait
      addPart(sample);
    }
  }

  private void addPart(Sample sample) {
    var _ = add(sample);
  }

  /** Gives the row. */
  int add(Sample sample) {
    return add(sample, StackTree.EMPTY, 0);
  }

  /** The same where its {@code depth} outermost frames are known to be the stack {@code outer}. */
  int add(Sample sample, int outer, int depth) {
    int known = stacks.size();
    int row = detail == Detail.OUTLINE ? addOutline(sample) : addWhole(sample, outer, depth);
    noteGenerator(profile.leaf(row), sample);
    for (; known < stacks.size(); known++) {
      noteGenerator(stacks.frame(known), sample);
    }
    note(row, sample);
    return row;
  }

  /** The same where its row is known. */
  void addTo(int row, Sample sample) {
    profile.addTo(row, 1, sample.period());
    note(row, sample);
  }

  private void note(int row, Sample sample) {
    if (!sample.isPlaceholder()) {
      captures.sample(sample);
    }
    if (detail == Detail.TIMELINE && sample.event().has(SampleType.TIME)) {
      profile.timeline().add(sample.start(), sample.time(), row, sample.period());
    }
  }

  private int addWhole(Sample sample, int outer, int depth) {
    SampledStack sampled = sample.stack();
    int stack = outer;
    for (int frame = sampled.last() - depth; frame >= 0; frame--) {
      stack = stacks.push(stack, frames.intern(sampled, frame));
    }
    int labels = labelsOf(sample, sample.task(), sample.head().cpu());
    return profile.add(
        labels, frames.intern(sampled, SampledStack.LEAF), stack, 1, sample.period());
  }

  private int addOutline(Sample sample) {
    SampledStack sampled = sample.stack();
    int stack = StackTree.EMPTY;
    if (sample.end().isCut()) {
      stack = stacks.push(stack, frames.intern(sampled, sampled.last()));
    }
    binariesMet.elementsCount = 0;
    for (int frame = SampledStack.LEAF;
        frame < sampled.depth();
        frame = sampled.nextBinary(frame)) {
      binariesMet.add(sampled.binary(frame));
    }
    for (int i = binariesMet.size() - 1; i >= 0; i--) {
      int binary = binariesMet.get(i);
      if (binariesMet.lastIndexOf(binary) == i) {
        stack = stacks.push(stack, frames.intern(frames.binaries().get(binary), 0, Origin.SAMPLED));
      }
    }
    return profile.add(
        labelsOf(sample, ANY_TASK, -1), stacks.frame(stack), stack, 1, sample.period());
  }

  private int labelsOf(Sample sample, Task task, int cpu) {
    return profile.numberOf(
        metrics.of(sample.event()),
        task,
        cpu,
        sample.end(),
        sample.isUnwound(),
        otherLabels.of(sample));
  }

  private void noteGenerator(int frame, Sample sample) {
    Binary binary = frames.binary(frame);
    if (binary.kind() == Binary.Kind.JIT && !generators.containsKey(binary)) {
      generators.put(binary, generatorIn(sample.space()));
    }
  }

  private static Generator generatorIn(AddressSpace space) {
    Generator found = Generator.OTHER;
    for (Mapping mapping : space.mappings()) {
      String name = mapping.binary().shortName();
      if (name.equals("libjvm.so")) {
        return Generator.JVM;
      } else if (name.equals("node") || name.equals("nodejs") || name.startsWith("libnode.so")) {
        return Generator.NODE;
      } else if (Language.isPython(name)) {
        found = Generator.PYTHON; // unless it has one of the others loaded
      }
    }
    return found;
  }
}
