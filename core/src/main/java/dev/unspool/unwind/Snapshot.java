package dev.unspool.unwind;

import dev.unspool.isa.Architecture;
import dev.unspool.stack.End;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A thread's registers and the top of its stack, read where they lie. It is used over again. */
@SuppressWarnings("NullAway.Init") // its registers are set before it is read
public final class Snapshot {
  /** Stands for a register that the sample lacks. The kernel too gives it for one that it lost. */
  static final long UNKNOWN = -1;

  private static final int POPPED_BYTES = 128;

  /** An address further than this above the stack pointer is taken to be on another stack. */
  private static final long MAX_STACK_BYTES = 64 << 20;

  private static final ByteBuffer NOTHING = ByteBuffer.allocateDirect(0);

  private Architecture kernel;
  private Architecture architecture;
  private int pid;
  private int wordSize = Long.BYTES;
  private long stackStart;
  private ByteBuffer bytes = NOTHING;
  private long registerMask;
  private int registersAt;
  private int stackAt;
  private int stackSize;

  // More of the stack, from another moment.
  private ByteBuffer continuation = ByteBuffer.allocate(0);
  private long continuationStart;
  private int continuationSize;

  private long lacking;
  private boolean hasSkid;

  /** Where a walk starts and is handed over, if it shares the stack with a runtime. */
  @Nullable UnwindCursor cursor;

  /**
   * Borrows the registers of a sample.
   *
   * @param kernel the architecture of the kernel, which numbers the registers
   * @param registersAt where {@code bytes} has a word for each bit of the mask, lowest bit first
   */
  public void setRegisters(
      Architecture kernel, boolean is64Bit, ByteBuffer bytes, long mask, int registersAt) {
    this.kernel = kernel;
    architecture = kernel.forTask(is64Bit);
    wordSize = architecture.wordSize();
    this.bytes = bytes;
    this.registerMask = mask;
    this.registersAt = registersAt;
    stackStart = register(architecture.sp());
    stackSize = 0;
    continuationSize = 0;
    hasSkid = false;
  }

  /** The copy of the stack, in the same buffer. It starts at the stack pointer. */
  public void setStack(int at, int size) {
    stackAt = at;
    stackSize = size;
  }

  /** Takes what the copy lacks from these bytes, which lay at that address. */
  public void continueWith(long address, ByteBuffer more) {
    continuation = more;
    continuationStart = address;
    continuationSize = more.limit();
  }

  /** The process, whose generated code can be read while it lives. */
  public void setProcess(int id) {
    pid = id;
  }

  /** Says that a precise event has interrupted this code: see {@link SkidCheck}. */
  public void setPrecise() {
    hasSkid = kernel.hasPreciseEvents();
  }

  boolean hasSkid() {
    return hasSkid;
  }

  int pid() {
    return pid;
  }

  Architecture architecture() {
    return architecture;
  }

  /** The value of a register by its DWARF number, or {@link #UNKNOWN}. */
  long register(int number) {
    int bit = number < 0 ? number : architecture.sampleBit(number, kernel, registerMask);
    if (bit < 0 || (registerMask >>> bit & 1) == 0) {
      return UNKNOWN;
    }
    long value = bytes.getLong(registersAt + 8 * Long.bitCount(registerMask & ((1L << bit) - 1)));
    return wordSize == Long.BYTES ? value : value & 0xffffffffL;
  }

  int wordSize() {
    return wordSize;
  }

  long stackStart() {
    return stackStart;
  }

  /** Whether the copy has the word at this address. */
  boolean holds(long address) {
    return holds(address, wordSize);
  }

  boolean holds(long address, int size) {
    long offset = address - stackStart;
    return offset >= 0
        && (offset <= stackSize - size
            || (address >= continuationStart
                && address - continuationStart <= continuationSize - size));
  }

  long word(long address) {
    long offset = address - stackStart;
    return wordSize == Long.BYTES && offset <= stackSize - Long.BYTES
        ? bytes.getLong(stackAt + (int) offset)
        : read(address, wordSize);
  }

  long read(long address, int size) {
    boolean isCopied = address - stackStart <= stackSize - size;
    ByteBuffer from = isCopied ? bytes : continuation;
    int at = (int) (isCopied ? stackAt + (address - stackStart) : address - continuationStart);
    return switch (size) {
      case 1 -> from.get(at) & 0xffL;
      case 2 -> from.getShort(at) & 0xffffL;
      case 4 -> from.getInt(at) & 0xffffffffL;
      default -> from.getLong(at);
    };
  }

  /**
   * Compilers leave a save rule in force after the epilogue has popped the register. Its slot is
   * then just below the stack pointer, and the register has the value.
   */
  boolean wasPopped(long slot) {
    return slot < stackStart && slot >= stackStart - POPPED_BYTES;
  }

  /** After a walk that has outrun the copy: the last address that it asked for in vain. */
  public long lacking() {
    return lacking;
  }

  /** Why the copy lacks this address. */
  End whyMissing(long address) {
    long offset = address - stackStart;
    if (offset >= 0 && offset < MAX_STACK_BYTES) {
      lacking = address;
      return End.DUMP_EXHAUSTED;
    }
    return wasPopped(address) ? End.RED_ZONE : End.STACK_SWITCH;
  }
}
