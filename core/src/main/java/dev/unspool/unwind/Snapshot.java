package dev.unspool.unwind;

import dev.unspool.isa.Architecture;
import java.nio.ByteBuffer;

/** A thread's registers and the top of its stack, read where they lie. It is used over again. */
public final class Snapshot {
  private Architecture kernel = Architecture.X86_64;
  private boolean is64Bit;
  private ByteBuffer bytes = ByteBuffer.allocateDirect(0);
  private long registerMask;
  private int registersAt;
  private int stackAt;
  private int stackSize;

  /**
   * Borrows the registers of a sample.
   *
   * @param kernel the architecture of the kernel, which numbers the registers
   * @param registersAt where {@code bytes} has a word for each bit of the mask, lowest bit first
   */
  public void setRegisters(
      Architecture kernel, boolean is64Bit, ByteBuffer bytes, long mask, int registersAt) {
    this.kernel = kernel;
    this.is64Bit = is64Bit;
    this.bytes = bytes;
    this.registerMask = mask;
    this.registersAt = registersAt;
    stackSize = 0;
  }

  /** The copy of the stack, in the same buffer. It starts at the stack pointer. */
  public void setStack(int at, int size) {
    stackAt = at;
    stackSize = size;
  }

  Architecture kernel() {
    return kernel;
  }

  Architecture architecture() {
    return kernel.forTask(is64Bit);
  }

  boolean hasRegister(int bit) {
    return (registerMask >>> bit & 1) != 0;
  }

  long register(int bit) {
    return bytes.getLong(registersAt + 8 * Long.bitCount(registerMask & ((1L << bit) - 1)));
  }

  ByteBuffer bytes() {
    return bytes;
  }

  int stackAt() {
    return stackAt;
  }

  int stackSize() {
    return stackSize;
  }
}
