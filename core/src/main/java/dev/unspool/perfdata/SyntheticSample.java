package dev.unspool.perfdata;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * A sample that the recorder makes itself, laid out as the kernel would have for its event. What is
 * not set is empty or zero. Its stack may make it larger than a header can say, which only a
 * recorder's own pipeline can take.
 */
public final class SyntheticSample {
  private static final int ABI_32 = 1;
  private static final int ABI_64 = 2;

  /** "Not available" in each of its fields. */
  private static final long NO_DATA_SOURCE = 0x508_0021;

  private static final long AFTER_DATA_SOURCE =
      SampleType.TRANSACTION
          | SampleType.REGS_INTR
          | SampleType.PHYS_ADDR
          | SampleType.CGROUP
          | SampleType.DATA_PAGE_SIZE
          | SampleType.CODE_PAGE_SIZE
          | SampleType.AUX;
  private static final byte[] NOTHING = {};

  private final Event event;
  private final int pid;
  private final int tid;
  private int cpu;
  private long ip;
  private long[] chain = {};
  private byte[] branches = NOTHING;
  private long weight;
  private int abi;
  private byte[] registers = NOTHING;
  private byte[] stack = NOTHING;

  /** The event reads no counters. */
  public SyntheticSample(Event event, int pid, int tid) {
    this.event = event;
    this.pid = pid;
    this.tid = tid;
  }

  public SyntheticSample onCpu(int number) {
    cpu = Math.max(0, number);
    return this;
  }

  public SyntheticSample at(long instruction) {
    ip = instruction;
    return this;
  }

  /** User frames, the innermost first. */
  public SyntheticSample withChain(long... frames) {
    chain = frames;
    return this;
  }

  /** Entries of {@link SampleRecord#BRANCH_SIZE} bytes, the newest first. */
  public SyntheticSample withBranches(byte[] entries) {
    branches = entries;
    return this;
  }

  public SyntheticSample weighing(long units) {
    weight = units;
    return this;
  }

  /** A word for each register that the event samples, and the bytes from the stack pointer up. */
  public SyntheticSample withDump(boolean is64Bit, byte[] values, byte[] bytes) {
    abi = is64Bit ? ABI_64 : ABI_32;
    registers = values;
    stack = bytes;
    return this;
  }

  public Event event() {
    return event;
  }

  public int tid() {
    return tid;
  }

  /** A copy of its registers, and then its stack. */
  public ByteBuffer dump() {
    ByteBuffer both = ByteBuffer.allocate(registers.length + stack.length);
    return both.order(ByteOrder.nativeOrder()).put(registers).put(stack).flip();
  }

  public byte[] toBytes(long time, long period) {
    Payload out = new Payload().u32(RecordType.SAMPLE).u16(RawRecord.USER_MODE).u16(0);
    long id = event.ids().length == 0 ? 0 : event.ids()[0];
    putIf(SampleType.IDENTIFIER, id, out);
    out.u64(ip).u32(pid).u32(tid).u64(time);
    putIf(SampleType.ADDR, 0, out);
    putIf(SampleType.ID, id, out);
    putIf(SampleType.STREAM_ID, id, out);
    if (event.has(SampleType.CPU)) {
      out.u32(cpu).u32(0);
    }
    putIf(SampleType.PERIOD, period, out);
    if (event.has(SampleType.CALLCHAIN)) {
      (chain.length == 0 ? out.u64(0) : out.u64(chain.length + 1L).u64(Context.USER)).words(chain);
    }
    if (event.has(SampleType.RAW)) {
      out.u32(Integer.BYTES).u32(0); // as the kernel pads none
    }
    if (event.has(SampleType.BRANCH_STACK)) {
      out.u64(branches.length / SampleRecord.BRANCH_SIZE).bytes(branches);
    }
    if (event.has(SampleType.REGS_USER)) {
      out.u64(abi).bytes(registers);
    }
    if (event.has(SampleType.STACK_USER)) {
      putStack(out);
    }
    putIf(SampleType.WEIGHT | SampleType.WEIGHT_STRUCT, weight, out);
    putIf(SampleType.DATA_SRC, NO_DATA_SOURCE, out);
    byte[] record =
        out.words(new long[Long.bitCount(event.sampleType & AFTER_DATA_SOURCE)]).toBytes();
    RawRecord.endAtPosition(
        ByteBuffer.wrap(record).order(ByteOrder.nativeOrder()).position(record.length), 0);
    return record;
  }

  private void putStack(Payload out) {
    int room = (stack.length + 7) & ~7;
    out.u64(room).bytes(stack).bytes(new byte[room - stack.length]);
    if (room > 0) {
      out.u64(stack.length);
    }
  }

  private void putIf(long field, long value, Payload out) {
    if (event.has(field)) {
      out.u64(value);
    }
  }
}
