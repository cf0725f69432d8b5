package dev.unspool.isa.x86;

import static dev.unspool.isa.x86.X86Encoding.NONE;

import dev.unspool.isa.Memory;
import java.nio.ByteBuffer;

/**
 * The registers, flags and memory of the emulator. Doubt spreads by one rule: once an instruction
 * has read something unknown, all that it writes is unknown. Sizes are in bytes, and values come
 * without their sign.
 */
final class EmulatorState {
  static final int AX = 0;
  static final int CX = 1;
  static final int DX = 2;
  static final int SP = 4;
  static final int BP = 5;

  /** Added to a register's number, it stands for the second byte, as in ah. */
  private static final int HIGH_BYTE = 16;

  private final long[] values = new long[UserRegisters.GENERAL];
  private final long fsBase;
  private final long gsBase;
  final MemoryCopy memory;
  private int unknownRegisters;
  private int flags;
  private int unknownFlags;
  private boolean isInDoubt;
  private boolean isLost;

  EmulatorState(ByteBuffer registers, Memory live) {
    for (int i = 0; i < values.length; i++) {
      values[i] = registers.getLong(UserRegisters.encoded(i));
    }
    flags = (int) registers.getLong(UserRegisters.FLAGS);
    fsBase = registers.getLong(UserRegisters.FS_BASE);
    gsBase = registers.getLong(UserRegisters.GS_BASE);
    memory = new MemoryCopy(live);
  }

  void beginInstruction() {
    isInDoubt = false;
  }

  void doubt() {
    isInDoubt = true;
  }

  boolean isInDoubt() {
    return isInDoubt || isLost;
  }

  /** For an instruction whose effects are not known. Nothing is, afterwards. */
  void lose() {
    isLost = true;
  }

  boolean isLost() {
    return isLost;
  }

  boolean agreesWith(ByteBuffer registers) {
    for (int i = 0; i < values.length && !isLost; i++) {
      if ((unknownRegisters >> i & 1) == 0
          && values[i] != registers.getLong(UserRegisters.encoded(i))) {
        return false;
      }
    }
    return true;
  }

  int copyRegisters(long[] copy) {
    System.arraycopy(values, 0, copy, 0, values.length);
    return isLost ? 0 : ~unknownRegisters & ((1 << values.length) - 1);
  }

  static long mask(int size) {
    return -1L >>> (Long.SIZE - 8 * size);
  }

  static long signed(long value, int size) {
    return value << (Long.SIZE - 8 * size) >> (Long.SIZE - 8 * size);
  }

  /** The register that an instruction means by a number, for {@link #get} and {@link #set}. */
  static int named(X86Encoding in, int number, int size) {
    return size == 1 && !in.hasRex() && number >= 4 ? number - 4 + HIGH_BYTE : number;
  }

  long get(int register, int size) {
    int whole = register % HIGH_BYTE;
    isInDoubt |= (unknownRegisters >> whole & 1) != 0;
    return values[whole] >>> (register < HIGH_BYTE ? 0 : 8) & mask(size);
  }

  void set(int register, int size, long value) {
    int whole = register % HIGH_BYTE;
    int shift = register < HIGH_BYTE ? 0 : 8;
    long kept = size >= 4 ? 0 : values[whole] & ~(mask(size) << shift);
    values[whole] = kept | (value & mask(size)) << shift;
    if (isInDoubt) {
      unknownRegisters |= 1 << whole;
      isLost |= whole == SP;
    } else if (size >= 4) {
      unknownRegisters &= ~(1 << whole);
    }
  }

  /** Reads ModRM's operand, from a register or from memory. */
  long operand(X86Encoding in, int size) {
    return in.rm != NONE ? get(named(in, in.rm, size), size) : load(address(in), size);
  }

  void setOperand(X86Encoding in, int size, long value) {
    if (in.rm != NONE) {
      set(named(in, in.rm, size), size, value);
      return;
    }
    boolean isValueInDoubt = isInDoubt;
    isInDoubt = false;
    long address = address(in);
    isLost |= isInDoubt;
    isInDoubt = isValueInDoubt;
    store(address, size, value);
  }

  /** The address of the operand in memory, within its segment. */
  long offset(X86Encoding in) {
    long offset = in.displacement + (in.isRelative ? in.next : 0);
    offset += in.base == NONE ? 0 : get(in.base, 8);
    offset += in.index == NONE ? 0 : get(in.index, 8) << in.scale;
    return offset & mask(in.shortAddress ? 4 : 8);
  }

  private long address(X86Encoding in) {
    return offset(in) + (in.segment == NONE ? 0 : in.segment == X86Encoding.FS ? fsBase : gsBase);
  }

  long load(long address, int size) {
    long value = 0;
    for (int i = 0; i < size && !isInDoubt; i++) {
      int part = memory.get(address + i);
      isInDoubt = part == MemoryCopy.UNKNOWN;
      value |= (part & 0xffL) << (8 * i);
    }
    return value;
  }

  /** More than 8 bytes can be stored only in doubt. */
  private void store(long address, int size, long value) {
    for (int i = 0; i < size && !isLost; i++) {
      memory.set(address + i, isInDoubt ? MemoryCopy.UNKNOWN : (int) (value >>> (8 * i)) & 0xff);
    }
  }

  void push(long value) {
    values[SP] -= 8;
    store(values[SP], 8, value);
  }

  long pop() {
    values[SP] += 8;
    return load(values[SP] - 8, 8);
  }

  /** Whether any of these flags is set. */
  boolean has(int wanted) {
    isInDoubt |= (unknownFlags & wanted) != 0;
    return (flags & wanted) != 0;
  }

  void setFlags(int which, int bits) {
    flags = (flags & ~which) | (bits & which);
    unknownFlags = isInDoubt ? unknownFlags | which : unknownFlags & ~which;
  }

  void forgetFlags(int which) {
    unknownFlags |= which;
  }
}
