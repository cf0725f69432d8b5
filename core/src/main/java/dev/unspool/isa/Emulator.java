package dev.unspool.isa;

import java.nio.ByteBuffer;

/**
 * Plays a stopped thread's next instructions on a copy of its state, to learn where it will go. It
 * may lose track of any value, and then cannot tell what depends on it.
 */
public interface Emulator {
  long UNKNOWN = -1;

  /** Decodes the instruction to play next, as {@link Stepping#decode} does. */
  Transfer fetch(Code code, long address);

  /**
   * Plays the instruction that was fetched last, which neither enters the kernel nor is {@link
   * Transfer.Kind#ATOMIC}. Gives the address of the next, or {@link #UNKNOWN} and then has changed
   * nothing.
   */
  long play(Code code, Transfer instruction);

  /** Whether what it knows of the eight bytes at an address is as in this word. */
  boolean expects(long address, long word);

  /** Takes the eight bytes at an address for unknown, even after it has written them itself. */
  void distrust(long address);

  /** Copies up to 16 general registers, and gives a bit for each that it knows. */
  int copyRegisters(long[] values);

  /** Whether the registers that it knows have these values. */
  boolean agreesWith(ByteBuffer registers);
}
