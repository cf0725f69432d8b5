package dev.unspool.record.event;

import dev.unspool.linux.Host;
import dev.unspool.linux.PerfEvent;
import dev.unspool.linux.SystemError;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.SampleType;
import dev.unspool.perfdata.Wakeups;
import dev.unspool.record.event.FallbackLadder.Concession;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An event that is ready to be opened. It asks for less where the kernel refuses what it may. */
public final class PlannedEvent {
  public static final long READ_TIMES = 1 | 2;
  public static final long READ_ID = 4;
  public static final long READ_GROUP = 8;
  public static final long READ_LOST = 16;

  /** The kernel's ways of saying that no counter can sample an event. */
  private static final List<Integer> NO_COUNTER =
      List.of(SystemError.ENOENT, SystemError.ENXIO, SystemError.ENODEV, SystemError.EOPNOTSUPP);

  public enum Role {
    SAMPLING,
    /** Sampling, for a user who named no event. */
    DEFAULT,
    /** Sampling, and each sample asks for another file. */
    TRIGGER,
    /** Samples each switch away from a thread, to be weighted by the time until it runs again. */
    OFF_CPU,
    /** Samples the wake-ups that end those waits. */
    WAKEUPS,
    /** Takes no samples, but reports mappings and tasks while or where the others cannot. */
    TRACKING,
    /** Is only read. */
    COUNTING
  }

  private final EventSpec spec;
  private final Role role;
  private final int leader;
  private final int depth;

  /** Whether its dumps are replaced by the call chains that are unwound from them. */
  private final boolean unwinds;

  private final Set<Concession> concessions = EnumSet.noneOf(Concession.class);

  /** The name that it had before the clock took its place, or null. */
  private @Nullable String replaced;

  /** Once one instance is open, all others must be like it. */
  private boolean isSettled;

  PlannedEvent(EventSpec spec, Role role, int leader, int depth, boolean unwinds) {
    this.spec = spec;
    this.role = role;
    this.leader = leader;
    this.depth = depth;
    this.unwinds = unwinds;
  }

  public String name() {
    return spec.name;
  }

  /** As the user wrote it. That may stand for others too: one for each PMU. */
  public String spelling() {
    return spec.isRenamed ? spec.name : spec.spelling;
  }

  /** Tells it from the others of its {@link #spelling}. */
  public String source() {
    return spec.attr.get(Field.TYPE) + " " + spec.cpus;
  }

  /** Whether its PMU counts for a part of the machine, and knows nothing of threads. */
  public boolean isUncore() {
    return spec.isUncore;
  }

  public boolean isProbe() {
    return spec.probe != null;
  }

  public static boolean hasProbes(List<PlannedEvent> events) {
    for (PlannedEvent event : events) {
      if (event.isProbe()) {
        return true;
      }
    }
    return false;
  }

  public @Nullable ToolEvent tool() {
    return spec.tool;
  }

  public CountUnit unit() {
    return spec.unit;
  }

  public Role role() {
    return role;
  }

  /** The index of its group's leader, which is its own if it has no other. */
  public int leader() {
    return leader;
  }

  public boolean runsOn(int cpu) {
    return spec.cpus == null || spec.cpus.get(cpu);
  }

  public @Nullable String tracepoint() {
    return spec.tracepoint;
  }

  /** How to read its samples, if they are the {@link Role#WAKEUPS}. */
  public @Nullable Wakeups wakeups() {
    return spec.wakeups;
  }

  /** The most frames of a stack, or 0 for no limit. */
  public int depth() {
    return depth;
  }

  /** The most entries of a branch stack, or 0 for no limit. */
  public int branchDepth() {
    return spec.maxBranches > 0 ? spec.maxBranches : depth;
  }

  /** Whether its samples are made by stepping, and not by the kernel. */
  public boolean isStepped() {
    return spec.overhead > 0;
  }

  /** Its part of {@link Branches#overhead}. */
  public double overhead() {
    return spec.overhead;
  }

  /** Whether it would sample the kernel too, but is not allowed to. */
  public boolean lostKernel() {
    return concessions.contains(Concession.KERNEL);
  }

  /** Whether its samples stand for the time that threads run: a clock's, or the default event's. */
  public boolean measuresTime() {
    boolean isClock =
        spec.attr.get(Field.TYPE) == Event.SOFTWARE
            && spec.attr.get(Field.CONFIG) <= Event.TASK_CLOCK;
    return (isClock || role == Role.DEFAULT)
        && !isStepped()
        && spec.attr.has(Field.SAMPLE_PERIOD)
        && (spec.attr.get(Field.SAMPLE_TYPE) & (SampleType.READ | SampleType.BRANCH_STACK)) == 0;
  }

  /** Whether the user has chosen to leave out the kernel or user code. */
  public boolean isPartial() {
    return !lostKernel()
        && (spec.attr.has(Field.EXCLUDE_KERNEL) || spec.attr.has(Field.EXCLUDE_USER));
  }

  /** For a clock, the nanoseconds between two samples at the rate that it asks for. */
  public long clockPeriod() {
    long rate = Math.max(1, spec.attr.get(Field.SAMPLE_PERIOD));
    return spec.attr.has(Field.FREQ) ? 1_000_000_000 / rate : rate;
  }

  /** Whether the user has left its rate to us. */
  public boolean hasUsualRate() {
    return spec.hasUsualRate;
  }

  /** Readies it for samples that come from stopping threads. False if those cannot give it. */
  public boolean suitStops() {
    if (spec.isCycles()) {
      replaced = spec.spelling;
      spec.becomeClock();
    }
    spec.set(Field.SAMPLE_TYPE, spec.attr.get(Field.SAMPLE_TYPE) | SampleType.PERIOD);
    return role == Role.OFF_CPU
        || role == Role.TRACKING
        || (spec.attr.get(Field.TYPE) == Event.SOFTWARE
            && measuresTime()
            && !spec.attr.has(Field.EXCLUDE_USER));
  }

  /** What the kernel is asked for. Its depth may be more or less than the event's. */
  public Attr kernelAttr() {
    return kernelAttr(spec.attr);
  }

  private Attr kernelAttr(Attr attr) {
    if (isStepped()) {
      return BranchPlanner.trackerOf(attr);
    }
    // Only the chain of frame pointers leads from a system stack of Go's to the goroutine's.
    return attr.has(Field.SAMPLE_STACK_USER) ? attr.with(Field.EXCLUDE_CALLCHAIN_USER, 0) : attr;
  }

  /** Describes the samples in the rings. */
  public Attr ringAttr() {
    return spec.attr.with(Field.SAMPLE_MAX_STACK, depth);
  }

  /** Describes the samples in the file. */
  public Attr storedAttr() {
    Attr attr = role == Role.OFF_CPU ? ringAttr().with(Field.CONTEXT_SWITCH, 0) : ringAttr();
    if (!unwinds) {
      return attr;
    }
    long lost = SampleType.STACK_USER | (spec.keepsRegisters ? 0 : SampleType.REGS_USER);
    return attr.with(
            Field.SAMPLE_TYPE, (attr.get(Field.SAMPLE_TYPE) & ~lost) | SampleType.TRANSACTION)
        .with(Field.EXCLUDE_CALLCHAIN_USER, 0)
        .with(Field.SAMPLE_REGS_USER, spec.keepsRegisters ? attr.get(Field.SAMPLE_REGS_USER) : 0)
        .with(Field.SAMPLE_STACK_USER, 0);
  }

  /**
   * Opens an instance with its filter, or one for each site of a probe. The first may ask for less
   * than was planned. The arguments are those of {@link PerfEvent#open}.
   */
  public List<PerfEvent> open(int subject, boolean isCgroup, int cpu, @Nullable PerfEvent leader)
      throws SystemError {
    try {
      List<PerfEvent> instances = open(kernelAttr(), subject, isCgroup, cpu, leader);
      isSettled = true;
      return instances;
    } catch (SystemError error) {
      if (isSettled) {
        throw error;
      }
      negotiate(error.errno(), attr -> errnoOf(attr, subject, isCgroup, cpu, leader));
      isSettled = true;
      return open(kernelAttr(), subject, isCgroup, cpu, leader);
    }
  }

  /** Opens it, disabled, on a thread that would have inherited it if that could be. */
  public List<PerfEvent> openFollowing(int tid) throws SystemError {
    return open(kernelAttr().with(Field.ENABLE_ON_EXEC, 0), tid, false, PerfEvent.ANY_CPU, null);
  }

  private List<PerfEvent> open(
      Attr attr, int subject, boolean isCgroup, int cpu, @Nullable PerfEvent leader)
      throws SystemError {
    try {
      return spec.probe != null
          ? spec.probe.open(attr, subject, isCgroup, cpu)
          : List.of(filtered(PerfEvent.open(attr.toBytes(), subject, isCgroup, cpu, leader)));
    } catch (SystemError error) {
      if (error.errno() == SystemError.EMFILE && Host.allowMoreFiles()) {
        return open(attr, subject, isCgroup, cpu, leader);
      }
      throw error;
    }
  }

  private int errnoOf(
      Attr attr, int subject, boolean isCgroup, int cpu, @Nullable PerfEvent leader) {
    try {
      open(attr, subject, isCgroup, cpu, leader).forEach(PerfEvent::close);
      return 0;
    } catch (SystemError error) {
      return error.errno();
    }
  }

  /** The records of an instance that found no room in its ring. The kernel counts them from 6.0. */
  public long lostBy(PerfEvent instance) {
    long format = kernelAttr().get(Field.READ_FORMAT);
    // It follows the value and the id, and a word for each of these bits.
    int word = 2 + Long.bitCount(format & (READ_GROUP | READ_TIMES));
    return (format & READ_LOST) != 0 && kernelAttr().has(Field.SAMPLE_PERIOD)
        ? instance.reading(word)
        : 0;
  }

  private PerfEvent filtered(PerfEvent instance) {
    TracepointFilter filter = spec.filter;
    try {
      if (filter != null) {
        instance.setFilter(filter.expression());
      }
      return instance;
    } catch (SystemError error) {
      instance.close();
      throw Objects.requireNonNull(filter).refusal(error);
    }
  }

  /** Asks for as much less as it takes, after the kernel has refused with {@code errno}. */
  void negotiate(int errno, FallbackLadder.Opener kernel) throws SystemError {
    FallbackLadder.Opener asking = attr -> kernel.errnoOf(kernelAttr(attr));
    FallbackLadder.Outcome outcome = FallbackLadder.descend(spec, errno, asking);
    if (outcome.errno() != 0 && mayBecomeClock(outcome.errno())) {
      replaced = spec.spelling;
      spec.becomeClock();
      outcome = FallbackLadder.descend(spec, 0, asking);
    }
    spec.attr = outcome.attr();
    concessions.addAll(outcome.concessions());
    if (outcome.concessions().contains(Concession.KERNEL)) {
      spec.noteUserOnly();
    }
    if (outcome.errno() != 0) {
      throw new SystemError(outcome.errno());
    }
  }

  private boolean mayBecomeClock(int errno) {
    boolean isAboutTarget = errno == SystemError.ESRCH || errno == SystemError.EMFILE;
    return spec.isCycles()
        && spec.branchType == 0
        && (role == Role.DEFAULT
            ? !isAboutTarget
            : role == Role.SAMPLING && NO_COUNTER.contains(errno));
  }

  /**
   * What the user should know of the way in which they were opened, but for {@link #lostKernel}.
   */
  public static Set<String> remarksOn(List<PlannedEvent> events, boolean isVerbose) {
    Set<String> remarks = new LinkedHashSet<>();
    for (PlannedEvent event : events) {
      remarks.addAll(isVerbose ? List.of(event.description()) : List.of());
      remarks.addAll(event.remarks());
    }
    return remarks;
  }

  private List<String> remarks() {
    List<String> remarks = new ArrayList<>();
    if (replaced != null && role != Role.DEFAULT) {
      remarks.add("this machine cannot sample " + replaced + ", so cpu-clock takes its place");
    }
    if (spec.probe != null && spec.probe.endangersExceptions()) {
      remarks.add(
          "an exception that is thrown out of a function with a uretprobe ends the program");
    }
    List<String> missed = new ArrayList<>();
    for (Concession concession : concessions) {
      boolean isMissed =
          switch (concession) {
            case KSYMBOL, BRANCH_INDEX, BUILD_ID, LOST_COUNT -> true;
            case PRECISION -> role != Role.DEFAULT && !spec.attr.has(Field.PRECISE_IP);
            case OPTIONAL_REGISTERS, EXCLUDE_GUEST, KERNEL -> false;
          };
      if (isMissed) {
        missed.add(concession.text);
      }
    }
    if (!missed.isEmpty()) {
      remarks.add("this kernel cannot give " + String.join(", or ", missed));
    }
    return remarks;
  }

  /** A line with what the kernel is asked for, and all that was given up. */
  private String description() {
    Attr attr = kernelAttr();
    StringBuilder text = new StringBuilder(name()).append(": type ").append(attr.get(Field.TYPE));
    for (Field field : List.of(Field.CONFIG, Field.CONFIG1, Field.CONFIG2)) {
      if (field == Field.CONFIG || attr.has(field)) {
        text.append(", ").append(field.name().toLowerCase(Locale.ROOT));
        text.append(" 0x").append(Long.toHexString(attr.get(field)));
      }
    }
    long rate = attr.get(Field.SAMPLE_PERIOD);
    long dump = attr.get(Field.SAMPLE_STACK_USER);
    text.append(rate == 0 ? "" : attr.has(Field.FREQ) ? ", " + rate + " Hz" : ", period " + rate);
    text.append(attr.has(Field.PRECISE_IP) ? ", precision " + attr.get(Field.PRECISE_IP) : "");
    text.append(dump == 0 ? "" : ", copies " + dump + " bytes of stack");
    for (Concession concession : concessions) {
      text.append(concession == Concession.PRECISION ? "; with less " : "; without ");
      text.append(concession.text);
    }
    return text.toString();
  }
}
