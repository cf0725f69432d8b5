package dev.unspool.perfdata;

import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** The fields of a sample. Its lists stay where they lie in the record. It is used over again. */
public final class SampleRecord {
  public static final int BRANCH_SIZE = 24;

  private static final long READ_TIMES = 1 | 2;
  private static final long READ_ID = 4;
  private static final long READ_GROUP = 8;
  private static final long READ_LOST = 16;
  private static final long BRANCH_COUNTERS = 1 << 19;

  private static final BranchFlag[] OUTCOME = {
    BranchFlag.MISPREDICTED,
    BranchFlag.PREDICTED,
    BranchFlag.IN_TRANSACTION,
    BranchFlag.ABORT,
    BranchFlag.CYCLES,
    BranchFlag.TYPE
  };
  private static final int ABI_32 = 1;
  private static final long TAIL =
      SampleType.REGS_INTR
          | SampleType.PHYS_ADDR
          | SampleType.CGROUP
          | SampleType.DATA_PAGE_SIZE
          | SampleType.CODE_PAGE_SIZE;
  private static final ByteBuffer NOTHING = ByteBuffer.allocateDirect(0);

  private ByteBuffer bytes = NOTHING;
  private int next;
  private int end;
  private boolean isTrial;

  private long ip;
  private int ipAt;
  private int pid;
  private int tid;
  private long time;
  private long address;
  private int cpu;
  private long period;
  private int counterCount;
  private int countersAt;
  private int counterSize;
  private int counterIdAfter;
  private int chainLength;
  private int afterChain;
  private int chainAt;
  private int rawSize;
  private int rawAt;
  private int branchCount;
  private int branchCountAt;
  private long branchSlot;
  private int branchesAt;
  private int branchCountersAt;
  private int abi;
  private int registersAt;
  private boolean hasDump;
  private int stackSize;
  private int stackAt;
  private int weightAt;
  private long weight;
  private long dataSource;
  private long transaction;
  private int interruptAbi;
  private int interruptRegistersAt;
  private long physicalAddress;
  private long dataPageSize;
  private long codePageSize;

  /** Throws {@link Malformed} if the fields do not fit the record. */
  public void parse(RawRecord record, Event event) {
    bytes = record.bytes();
    next = record.at() + RawRecord.HEADER_SIZE;
    end = record.at() + record.size();
    wordIf(event, SampleType.IDENTIFIER);
    ipAt = event.has(SampleType.IP) ? next : -1;
    ip = wordIf(event, SampleType.IP);
    pid = event.has(SampleType.TID) ? bytes.getInt(pass(1, 4)) : -1;
    tid = event.has(SampleType.TID) ? bytes.getInt(pass(1, 4)) : -1;
    time = wordIf(event, SampleType.TIME);
    address = wordIf(event, SampleType.ADDR);
    wordIf(event, SampleType.ID);
    wordIf(event, SampleType.STREAM_ID);
    cpu = event.has(SampleType.CPU) ? bytes.getInt(pass(1, 8)) : -1;
    period = event.has(SampleType.PERIOD) ? word() : event.fixedPeriod;
    counterCount = event.has(SampleType.READ) ? parseCounters(event.readFormat) : 0;
    long length = wordIf(event, SampleType.CALLCHAIN);
    chainAt = pass(length, 8);
    chainLength = (int) length;
    afterChain = next;
    rawSize = event.has(SampleType.RAW) ? bytes.getInt(pass(1, 4)) : 0;
    rawAt = pass(rawSize, 1);
    branchCountAt = next;
    if (event.has(SampleType.BRANCH_STACK)) {
      parseFromBranches(event);
    } else {
      branchCount = 0;
      parseFromRegisters(event);
    }
  }

  /**
   * The attribute does not settle the layout of a branch stack. Counters follow the entries if any
   * event of the group asked for them, and an absent stack has no index. The record's size tells.
   */
  private void parseFromBranches(Event event) {
    long count = word();
    long doubtful = count == 0 ? event.branchType & Event.BRANCH_HARDWARE_INDEX : BRANCH_COUNTERS;
    if (!fillsRecord(event, count, event.branchType)
        && !fillsRecord(event, count, event.branchType ^ doubtful)) {
      parseBranches(event, count, event.branchType);
    }
  }

  private boolean fillsRecord(Event event, long count, long branchType) {
    isTrial = true;
    parseBranches(event, count, branchType);
    isTrial = false;
    return next == end;
  }

  private void parseFromRegisters(Event event) {
    abi = (int) wordIf(event, SampleType.REGS_USER);
    registersAt = pass(abi == 0 ? 0 : Long.bitCount(event.userRegisters()), 8);
    long reserved = wordIf(event, SampleType.STACK_USER);
    hasDump = abi != 0 && reserved != 0;
    stackSize = parseStack(reserved);
    weightAt = next;
    weight = wordIf(event, SampleType.WEIGHT | SampleType.WEIGHT_STRUCT);
    dataSource = wordIf(event, SampleType.DATA_SRC);
    transaction = wordIf(event, SampleType.TRANSACTION);
    if (event.has(TAIL)) {
      parseTail(event);
    }
  }

  private void parseTail(Event event) {
    interruptAbi = (int) wordIf(event, SampleType.REGS_INTR);
    interruptRegistersAt =
        pass(interruptAbi == 0 ? 0 : Long.bitCount(event.interruptRegisters()), 8);
    physicalAddress = wordIf(event, SampleType.PHYS_ADDR);
    wordIf(event, SampleType.CGROUP);
    dataPageSize = wordIf(event, SampleType.DATA_PAGE_SIZE);
    codePageSize = wordIf(event, SampleType.CODE_PAGE_SIZE);
  }

  private int parseCounters(long format) {
    boolean isGroup = (format & READ_GROUP) != 0;
    int times = 8 * Long.bitCount(format & READ_TIMES);
    long count = isGroup ? word() : 1;
    pass(isGroup ? times : 0, 1);
    counterIdAfter = isGroup ? 8 : 8 + times;
    counterSize = counterIdAfter + 8 * Long.bitCount(format & (READ_ID | READ_LOST));
    countersAt = pass(count, counterSize);
    return (format & READ_ID) == 0 ? 0 : (int) count;
  }

  private void parseBranches(Event event, long count, long type) {
    next = branchCountAt + 8;
    branchSlot = (type & Event.BRANCH_HARDWARE_INDEX) == 0 ? -1 : word();
    branchesAt = pass(count, BRANCH_SIZE);
    branchCountersAt = (type & BRANCH_COUNTERS) == 0 ? -1 : pass(count, 8);
    branchCount = (int) count;
    parseFromRegisters(event);
  }

  private int parseStack(long reserved) {
    stackAt = pass(reserved, 1);
    long valid = reserved == 0 ? 0 : word();
    if (valid < 0 || valid > reserved) {
      if (isTrial) {
        return failTrial();
      }
      throw new Malformed("a sample has " + valid + " bytes of stack in room for " + reserved);
    }
    return (int) valid;
  }

  private long wordIf(Event event, long field) {
    return event.has(field) ? word() : 0;
  }

  private long word() {
    return bytes.getLong(pass(1, 8));
  }

  /** Passes {@code count} items, and gives the place of the first. */
  private int pass(long count, int itemSize) {
    int at = next;
    if (count >>> 31 != 0 || count * itemSize > end - at) {
      if (isTrial) {
        return failTrial();
      }
      throw new Malformed("a sample's fields do not fit its size");
    }
    next = at + (int) count * itemSize;
    return at;
  }

  /** Nothing further fits. Gives a place that can be read. */
  private int failTrial() {
    next = end + 1;
    return branchCountAt;
  }

  /** The buffer that the places below refer to. */
  public ByteBuffer bytes() {
    return bytes;
  }

  public long ip() {
    return ip;
  }

  /** In the record too, which must be a recorder's own copy. */
  public void replaceIp(long address) {
    ip = address;
    if (ipAt >= 0) {
      bytes.putLong(ipAt, address);
    }
  }

  public int pid() {
    return pid;
  }

  public int tid() {
    return tid;
  }

  /** In nanoseconds. */
  public long time() {
    return time;
  }

  /** The data address of a fault or a memory access. */
  public long address() {
    return address;
  }

  /** -1 if it was not recorded. */
  public int cpu() {
    return cpu;
  }

  public long period() {
    return period;
  }

  /** How many counters were read with the sample: one for each member of its group. */
  public int counterCount() {
    return counterCount;
  }

  public long counterValue(int index) {
    return bytes.getLong(countersAt + index * counterSize);
  }

  public long counterId(int index) {
    return bytes.getLong(countersAt + index * counterSize + counterIdAfter);
  }

  /** The entries of the call chain, {@link Context} markers included. */
  public int chainLength() {
    return chainLength;
  }

  public int chainAt() {
    return chainAt;
  }

  /** Where the record goes on after the chain, even if a part of that is hidden. */
  public int afterChain() {
    return afterChain;
  }

  /**
   * Ends the chain before its user part, which then lies between its end and {@link #afterChain}.
   */
  public void hideUserChain() {
    for (int i = 0; i < chainLength; i++) {
      chainLength = chain(i) == Context.USER ? i : chainLength;
    }
  }

  public long chain(int index) {
    return bytes.getLong(chainAt + 8 * index);
  }

  /** A tracepoint's fields. */
  public ByteBuffer raw() {
    return bytes.slice(rawAt, rawSize).order(bytes.order());
  }

  /** The entries of the branch stack, the newest first. */
  public int branchCount() {
    return branchCount;
  }

  /** Forgets all but the newest entries. */
  public void keepBranches(int most) {
    branchCount = Math.min(branchCount, most);
  }

  /** Where the raw bytes end, which holds for any event. */
  public int branchCountAt() {
    return branchCountAt;
  }

  public int branchesAt() {
    return branchesAt;
  }

  /** Each entry has a word there. -1 if the event counts nothing with its branches. */
  public int branchCountersAt() {
    return branchCountersAt;
  }

  /** The place of the newest entry in the processor's ring of them, or -1 if it is unknown. */
  public long branchSlot() {
    return branchSlot;
  }

  public long branchFrom(int index) {
    return bytes.getLong(branchesAt + index * BRANCH_SIZE);
  }

  public long branchTo(int index) {
    return bytes.getLong(branchesAt + index * BRANCH_SIZE + 8);
  }

  public int branchFlag(int index, BranchFlag flag) {
    long flags = bytes.getLong(branchesAt + index * BRANCH_SIZE + 16);
    return (int) (flags >>> flag.shift(bytes.order())) & ((1 << flag.width) - 1);
  }

  /** Whether an entry was only speculated, and so never ran. AMD's Zen 4 passes those on. */
  public boolean isOnWrongPath(int index) {
    return branchFlag(index, BranchFlag.SPECULATION) == BranchFlag.WRONG_PATH;
  }

  /** The flags up to {@link BranchFlag#TYPE}, placed as a little-endian machine has them. */
  public int branchOutcome(int index) {
    if (bytes.order() == ByteOrder.LITTLE_ENDIAN) {
      int width = BranchFlag.TYPE.bit + BranchFlag.TYPE.width;
      return bytes.getInt(branchesAt + index * BRANCH_SIZE + 16) & ((1 << width) - 1);
    }
    int outcome = 0;
    for (BranchFlag flag : OUTCOME) {
      outcome |= branchFlag(index, flag) << flag.bit;
    }
    return outcome;
  }

  /** False for a kernel thread, and for a sample whose recorder has unwound it already. */
  public boolean hasDump() {
    return hasDump;
  }

  public boolean hasUserRegisters() {
    return abi != 0;
  }

  public boolean is64Bit() {
    return abi != ABI_32;
  }

  public int registersAt() {
    return registersAt;
  }

  public int stackAt() {
    return stackAt;
  }

  /** The bytes of the dump that the kernel filled. */
  public int stackSize() {
    return stackSize;
  }

  /** Where the dump ends, which holds for any event. */
  public int weightAt() {
    return weightAt;
  }

  public long weight() {
    return weight;
  }

  public long dataSource() {
    return dataSource;
  }

  public long transaction() {
    return transaction;
  }

  /** That of the user registers: 0 where there are none, 1 for 32 bits, 2 for 64. */
  public int abi() {
    return abi;
  }

  /** This and the following hold only if the event has them. */
  public int interruptAbi() {
    return interruptAbi;
  }

  public int interruptRegistersAt() {
    return interruptRegistersAt;
  }

  public long physicalAddress() {
    return physicalAddress;
  }

  public long dataPageSize() {
    return dataPageSize;
  }

  public long codePageSize() {
    return codePageSize;
  }
}
