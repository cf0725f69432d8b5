package dev.unspool.isa.x86;

import static dev.unspool.isa.Architecture.NO_REGISTER;

import dev.unspool.isa.Code;
import dev.unspool.isa.SignalFrame;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The code that a signal handler returns to, and the {@code sigcontext} that it finds. */
final class Trampolines {
  // Each loads the number of sigreturn or rt_sigreturn and enters the kernel.
  private static final byte[] X86_64 = HexFormat.of().parseHex("48c7c00f0000000f05");
  private static final byte[] X86_64_SHORT = HexFormat.of().parseHex("b80f0000000f05");
  private static final byte[] I386_REAL_TIME = HexFormat.of().parseHex("b8ad000000cd80");
  private static final byte[] I386_AFTER_POP = HexFormat.of().parseHex("b877000000cd80");
  private static final byte[] PADDING = HexFormat.of().parseHex("0f1f");
  private static final int POP_AX = 0x58;
  private static final int SYSTEM_CALL_LENGTH = 2;

  private static final List<Integer> X86_64_ORDER =
      List.of(8, 9, 10, 11, 12, 13, 14, 15, 5, 4, 6, 3, 1, 0, 2, 7, 16);
  private static final List<Integer> I386_ORDER =
      List.of(7, 6, 5, 4, 3, 2, 1, 0, NO_REGISTER, NO_REGISTER, 8);
  private static final int X86_64_CONTEXT = 40;
  private static final int I386_SEGMENTS = 16;

  /** Three arguments, {@code siginfo} and the head of {@code ucontext} come first. */
  private static final int I386_REAL_TIME_CONTEXT = 12 + 128 + 20;

  private static final SignalFrame I386_REAL_TIME_FRAME =
      new SignalFrame(I386_REAL_TIME_CONTEXT + I386_SEGMENTS, I386_ORDER);
  private static final SignalFrame I386_FRAME =
      new SignalFrame(Integer.BYTES + I386_SEGMENTS, I386_ORDER);

  private static final SignalFrame I386_POPPED_FRAME = new SignalFrame(I386_SEGMENTS, I386_ORDER);

  public static final List<SignalFrame> I386_FRAMES =
      List.of(I386_REAL_TIME_FRAME, I386_FRAME, I386_POPPED_FRAME);

  private Trampolines() {}

  static @Nullable SignalFrame ofX86_64(Code code, long address) {
    // A sample in the kernel, within sigreturn, has the address after the system call.
    return isIn(code, address, X86_64)
            || isIn(code, address, X86_64_SHORT)
            || (code.matches(address - X86_64.length, X86_64) && code.matches(address, PADDING))
        ? new SignalFrame(X86_64_CONTEXT, X86_64_ORDER)
        : null;
  }

  static @Nullable SignalFrame ofI386(Code code, long address) {
    if (isIn(code, address, I386_REAL_TIME)) {
      return I386_REAL_TIME_FRAME;
    }
    if (code.holds(address, 1)
        && code.matches(address + 1, I386_AFTER_POP)
        && code.u8(address) == POP_AX) {
      return I386_FRAME;
    }
    return isIn(code, address, I386_AFTER_POP) ? I386_POPPED_FRAME : null;
  }

  private static boolean isIn(Code code, long address, byte[] trampoline) {
    return code.matches(address, trampoline)
        || code.matches(address + SYSTEM_CALL_LENGTH - trampoline.length, trampoline);
  }
}
