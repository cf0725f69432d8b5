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

  /** The register for a bit of {@code sample_regs_user}, or -1 if ptrace does not give it. */
  long sampled(ByteBuffer registers, int bit);

  /** Registers of which only these two are known. The others are -1. */
  ByteBuffer registersAt(long pc, long sp);

  /** A pointer to code, without the signature that it may carry. */
  long plain(long pointer);

  /** The length that the kernel wants to be told for a breakpoint on an instruction. */
  int breakpointLength();

  /**
   * Whether the kernel passes a breakpoint that has tripped by a single step, and keeps all of the
   * thread's breakpoints off until that step. ptrace cancels it, unless it is asked for a step too.
   */
  boolean stepsPastBreakpoints();

  /** Throws {@link dev.unspool.base.Malformed} for an instruction that is not all in the code. */
  Transfer decode(Code code, long address);

  Emulator emulator(ByteBuffer registers, Memory memory);
}
