package dev.unspool.perfdata;

import dev.unspool.perfdata.Attr.Field;
import org.jspecify.annotations.Nullable;

/** Something that was sampled, and the layout of its records. */
public final class Event {
  public static final int HARDWARE = 0;
  public static final int SOFTWARE = 1;
  public static final int TRACEPOINT = 2;
  public static final int CACHE = 3;
  public static final int RAW = 4;
  public static final int BREAKPOINT = 5;

  /** The event whose samples are waits, weighted by their nanoseconds. */
  public static final String OFF_CPU_NAME = "offcpu-time";

  /** The event whose samples are the wake-ups that ended those waits. */
  public static final String WAKEUP_NAME = "offcpu-wakeup";

  /** The second of the two software events that count nanoseconds. */
  public static final int TASK_CLOCK = 1;

  private static final long BRANCH_CALL_STACK = 1 << 11;
  static final long BRANCH_HARDWARE_INDEX = 1 << 17;

  private final int index;
  private final Attr attr;
  private final long[] ids;
  private @Nullable String name;
  private boolean isWakeup;

  // Decoded once, since every sample needs them.
  final long sampleType;
  final long readFormat;
  final long branchType;
  final long fixedPeriod;
  final int wordsBeforeCpu; // from a sample's time on
  private final long userRegisters;
  private final long interruptRegisters;
  private final int maxStack;
  private final boolean isPrecise;

  Event(int index, Attr attr, long[] ids) {
    this.index = index;
    this.attr = attr;
    this.ids = ids;
    sampleType = attr.get(Field.SAMPLE_TYPE);
    readFormat = attr.get(Field.READ_FORMAT);
    branchType = attr.get(Field.BRANCH_SAMPLE_TYPE);
    fixedPeriod = attr.get(Field.SAMPLE_PERIOD);
    wordsBeforeCpu =
        Long.bitCount(sampleType & (SampleType.ADDR | SampleType.ID | SampleType.STREAM_ID));
    userRegisters = attr.get(Field.SAMPLE_REGS_USER);
    interruptRegisters = attr.get(Field.SAMPLE_REGS_INTR);
    maxStack = (int) attr.get(Field.SAMPLE_MAX_STACK);
    long type = attr.get(Field.TYPE);
    isPrecise =
        attr.has(Field.PRECISE_IP) && type != SOFTWARE && type != TRACEPOINT && type != BREAKPOINT;
  }

  /** Its place among the recording's events. */
  public int index() {
    return index;
  }

  public Attr attr() {
    return attr;
  }

  /** The kernel's ids of its instances, one for each CPU or thread. */
  public long[] ids() {
    return ids.clone();
  }

  /** The recorded name, or else the one that its attribute implies. */
  public String name() {
    if (name == null) {
      name = EventNames.of(attr);
    }
    return name;
  }

  boolean isNamed() {
    return name != null;
  }

  public void rename(String newName) {
    name = newName;
    isWakeup = newName.equals(WAKEUP_NAME);
  }

  /** Whether its samples hold any of these {@link SampleType} fields. */
  public boolean has(long fields) {
    return (sampleType & fields) != 0;
  }

  /** Whether its samples hold a call chain, or what one can be made from. */
  public boolean hasStacks() {
    return has(SampleType.CALLCHAIN) || hasDumps();
  }

  public boolean isOffCpu() {
    return name().equals(OFF_CPU_NAME);
  }

  public boolean isWakeup() {
    return isWakeup;
  }

  /** Whether its periods are nanoseconds. */
  public boolean isTime() {
    boolean isClock = attr.get(Field.TYPE) == SOFTWARE && attr.get(Field.CONFIG) <= TASK_CLOCK;
    return isClock || isOffCpu();
  }

  /** Whether it asked the hardware for precision. The kernel's own events ignore that wish. */
  public boolean isPrecise() {
    return isPrecise;
  }

  public boolean hasDumps() {
    return has(SampleType.REGS_USER) && has(SampleType.STACK_USER);
  }

  /** Whether its branch stack lists the calls that are under way: {@code --call-graph lbr}. */
  public boolean hasBranchCallStack() {
    return has(SampleType.BRANCH_STACK) && (branchType & BRANCH_CALL_STACK) != 0;
  }

  /** Whether its branch stack tells the place of its newest entry in the processor's ring. */
  public boolean hasBranchIndex() {
    return (branchType & BRANCH_HARDWARE_INDEX) != 0;
  }

  /** Whether its branch stack lists the branches that were taken last. */
  public boolean hasBranchHistory() {
    return has(SampleType.BRANCH_STACK) && !hasBranchCallStack();
  }

  public long userRegisters() {
    return userRegisters;
  }

  public long interruptRegisters() {
    return interruptRegisters;
  }

  /** The depth that it asked for, or 0 if it named none. */
  public int maxStack() {
    return maxStack;
  }
}
