package dev.unspool.record.event;

import dev.unspool.linux.SystemError;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.SampleType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An event that is ready to be opened. It asks for less where the kernel refuses what it may. */
public final class PlannedEvent {
  public static final long READ_ID = 4;
  public static final long READ_GROUP = 8;
  public static final long READ_LOST = 16;

  /** What older kernels lack and we can do without, the newest first. */
  private static final List<Field> DISPENSABLE =
      List.of(Field.BUILD_ID, Field.KSYMBOL, Field.EXCLUDE_GUEST);

  public enum Role {
    SAMPLING,
    /** Sampling, for a user who named no event. */
    DEFAULT,
    /** Samples each switch away from a thread, to be weighted by the time until it runs again. */
    OFF_CPU,
    /** Takes no samples, but reports mappings and tasks while or where the others cannot. */
    TRACKING
  }

  private final EventSpec spec;
  private final Role role;
  private final int leader;
  private final int depth;

  /** Whether its dumps are replaced by the call chains that are unwound from them. */
  private final boolean unwinds;

  private boolean lostKernel;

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

  /** The most frames of a stack, or 0 for no limit. */
  public int depth() {
    return depth;
  }

  /** The most entries of a branch stack, or 0 for no limit. */
  public int branchDepth() {
    return spec.maxBranches > 0 ? spec.maxBranches : depth;
  }

  /** Whether its samples are made by stepping, and the kernel's only tell who is running. */
  public boolean isStepped() {
    return spec.overhead > 0;
  }

  /** Its part of {@link Branches#overhead}. */
  public double overhead() {
    return spec.overhead;
  }

  /** Whether it would sample the kernel too, but is not allowed to. */
  public boolean lostKernel() {
    return lostKernel;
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
    return !lostKernel
        && (spec.attr.has(Field.EXCLUDE_KERNEL) || spec.attr.has(Field.EXCLUDE_USER));
  }

  /** Whether the user has left its rate to us. */
  public boolean hasUsualRate() {
    return spec.hasUsualRate;
  }

  /** What the kernel is asked for. Its depth may be more or less than the event's. */
  public Attr kernelAttr() {
    return isStepped() ? BranchPlanner.ticksOf(spec.attr) : spec.attr;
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
    long kept = attr.get(Field.SAMPLE_TYPE) & ~(SampleType.REGS_USER | SampleType.STACK_USER);
    return attr.with(Field.SAMPLE_TYPE, kept | SampleType.TRANSACTION)
        .with(Field.EXCLUDE_CALLCHAIN_USER, 0)
        .with(Field.SAMPLE_REGS_USER, 0)
        .with(Field.SAMPLE_STACK_USER, 0);
  }

  /** Gives up one thing that may be the cause of a refusal. False if nothing is left to give up. */
  public boolean giveWay(int errno) {
    if (errno == SystemError.EACCES || errno == SystemError.EPERM) {
      return leaveKernelOut();
    }
    long precision = spec.attr.get(Field.PRECISE_IP);
    if (spec.wantsMostPrecision && precision > 0) {
      spec.set(Field.PRECISE_IP, precision - 1);
      return true;
    }
    return (errno == SystemError.EINVAL && suitOlderKernel()) || fallBackOnClock();
  }

  private boolean leaveKernelOut() {
    if (spec.hasLevels || spec.tracepoint != null) {
      return false; // without the kernel a tracepoint would never fire
    }
    spec.applyModifiers("u");
    spec.set(Field.EXCLUDE_CALLCHAIN_KERNEL, 1);
    if (!spec.isRenamed) {
      spec.name += spec.name.contains(":") || spec.name.contains("/") ? "u" : ":u";
    }
    lostKernel = true;
    return true;
  }

  private boolean suitOlderKernel() {
    long format = spec.attr.get(Field.READ_FORMAT);
    if ((format & READ_LOST) != 0) {
      spec.set(Field.READ_FORMAT, format & ~READ_LOST);
      return true;
    }
    if (spec.branchType == BranchFilter.CALL_STACK) { // only stitching needs the index
      spec.branchType &= ~BranchFilter.HARDWARE_INDEX;
      spec.set(Field.BRANCH_SAMPLE_TYPE, spec.branchType);
      return true;
    }
    for (Field field : DISPENSABLE) {
      if (spec.attr.has(field)) {
        spec.set(field, 0);
        return true;
      }
    }
    return false;
  }

  private boolean fallBackOnClock() {
    if (role != Role.DEFAULT
        || spec.branchType != 0
        || spec.attr.get(Field.TYPE) == Event.SOFTWARE) {
      return false;
    }
    GenericEvents.select("cpu-clock", spec);
    spec.name = lostKernel ? "cpu-clock:u" : "cpu-clock";
    return true;
  }
}
