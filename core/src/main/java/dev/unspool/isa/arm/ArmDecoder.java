package dev.unspool.isa.arm;

import dev.unspool.isa.Code;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.Effect;
import dev.unspool.isa.Instruction;
import dev.unspool.isa.Instruction.Flow;
import dev.unspool.isa.SignalFrame;
import org.jspecify.annotations.Nullable;

/** 32-bit Arm. An odd address is decoded as Thumb, an even one as ARM. */
final class ArmDecoder implements Decoder {
  private static final int SIGRETURN = 119;
  private static final int RT_SIGRETURN = 173;
  private static final int SIGINFO_SIZE = 128;

  /** The head of {@code ucontext} and three words of {@code sigcontext} precede r0. */
  private static final int CONTEXT = 20 + 12;

  private static final int MOV_LR_PC = 0xe1a0e00f;
  private static final int WORDS_JUDGED = 16;

  private final Code code;

  public ArmDecoder(Code code) {
    this.code = code;
  }

  @Override
  public Instruction decode(long address) {
    if ((address & 1) != 0) {
      return Thumb.decode(code, address);
    }
    Instruction instruction = A32.decode(code.s32(address), address);
    boolean links = code.holds(address - 4, 4) && code.s32(address - 4) == MOV_LR_PC;
    // Before BLX there was no other way to call through a register.
    return links && instruction.flow() != Flow.NEXT
        ? new Instruction(instruction.next()).flow(Flow.COMPUTED_CALL)
        : instruction;
  }

  @Override
  public @Nullable Instruction callBefore(long returnAddress) {
    if (returnAddress % 4 == 2) {
      return null;
    }
    for (int length = 4; length >= ((returnAddress & 1) != 0 ? 2 : 4); length -= 2) {
      if (code.holds((returnAddress & ~1) - length, 4)) {
        Instruction before = decode(returnAddress - length);
        if (before.isCall() && before.next() == returnAddress) {
          return before;
        }
      }
    }
    return null;
  }

  @Override
  public @Nullable SignalFrame signalFrameAt(long address) {
    for (int back = 0; back <= 4; back += 2) {
      for (long start : new long[] {(address | 1) - back, (address & ~1) - back}) {
        long number = start % 4 == 2 ? 0 : systemCallFrom(start, address);
        if (number == SIGRETURN || number == RT_SIGRETURN) {
          return SignalFrame.inOrder(
              CONTEXT + (number == SIGRETURN ? 0 : SIGINFO_SIZE), Operands.PC);
        }
      }
    }
    return null;
  }

  /** The number of the call that two instructions make, if one of them is at {@code within}. */
  private long systemCallFrom(long start, long within) {
    if (!code.holds(start & ~1, 8)) {
      return 0;
    }
    Instruction first = decode(start);
    if (first.effects().size() != 1 || (within & ~1) > first.next()) {
      return 0;
    }
    Effect load = first.effects().getFirst();
    return load.kind() == Effect.Kind.CONSTANT
            && load.register() == systemCallRegister()
            && decode(first.next()).flow() == Flow.SYSTEM_CALL
        ? load.operand()
        : 0;
  }

  /**
   * A sample lacks the status register. But most ARM instructions start with 0xe0 to 0xe5, which in
   * Thumb code only a short jump does.
   */
  @Override
  public long[] readings(long pc) {
    if (pc % 4 != 0) {
      return new long[] {pc | 1};
    }
    int typical = 0;
    for (long at = pc - 2 * WORDS_JUDGED; at < pc + 2 * WORDS_JUDGED; at += 4) {
      int top = code.holds(at, 4) ? code.u8(at + 3) : 0;
      typical += top >= 0xe0 && top <= 0xe5 ? 1 : 0;
    }
    if (typical >= WORDS_JUDGED * 3 / 4) {
      return new long[] {pc};
    }
    return typical >= WORDS_JUDGED / 4 ? new long[] {pc, pc | 1} : new long[] {pc | 1, pc};
  }

  @Override
  public boolean hasTablesInCode() {
    return true;
  }

  @Override
  public int calleeSaved() {
    return 0x0ff0; // r4 to r11
  }

  @Override
  public int systemCallRegister() {
    return 7;
  }

  @Override
  public int exitCall() {
    return 1;
  }
}
