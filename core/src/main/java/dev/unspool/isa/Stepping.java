package dev.unspool.isa;

import java.nio.ByteBuffer;

/**
 * What it takes to follow a live thread from branch to branch. Registers are laid out as ptrace
 * gives them.
 */
public interface Stepping {
  int registersSize();

  /** The bytes of floating-point state that the emulator wants after the general registers. */
  int floatsSize();

  long pc(ByteBuffer registers);

  long sp(ByteBuffer registers);

  long fp(ByteBuffer registers);

  /** Puts all that a sample can hold, in a sample's order. */
  void putSampled(ByteBuffer registers, ByteBuffer out);

  /** A pointer to code, without the signature that it may carry. */
  long plain(long pointer);

  /** The length that the kernel wants to be told for a breakpoint on an instruction. */
  int breakpointLength();

  /** Throws {@link dev.unspool.base.Malformed} for an instruction that is not all in the code. */
  Transfer decode(Code code, long address);

  Emulator emulator(ByteBuffer registers, Memory memory);

  /** Whether the system call at the program counter returns there, under the same signal mask. */
  boolean isPlainSystemCall(ByteBuffer registers);

  /** Whether a signal makes the system call of this number return with part of its work done. */
  boolean mayEndShort(int systemCall);

  /**
   * Turns a system call's EINTR into a restart, unless a handler runs. False if nothing changed.
   */
  boolean undoInterruption(ByteBuffer registers);
}
