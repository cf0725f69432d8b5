package dev.unspool.isa.x86;

/** The places of the registers in the kernel's {@code user_regs_struct}, in bytes. */
final class UserRegisters {
  static final int BP = 8 * 4;
  static final int AX = 8 * 10;
  static final int SYSTEM_CALL = 8 * 15;
  static final int IP = 8 * 16;
  static final int FLAGS = 8 * 18;
  static final int SP = 8 * 19;
  static final int FS_BASE = 8 * 21;
  static final int GS_BASE = 8 * 22;
  static final int SIZE = 8 * 27;

  // The start of user_fpregs_struct follows it.
  static final int MXCSR = SIZE + 24;
  static final int XMM = SIZE + 160;
  static final int FLOATS_SIZE = 160 + 16 * 16;

  static final int GENERAL = 16;

  private static final byte[] BY_ENCODING = {10, 11, 12, 5, 19, 4, 13, 14, 9, 8, 7, 6, 3, 2, 1, 0};
  private static final byte[] BY_SAMPLE = {
    10, 5, 11, 12, 13, 14, 4, 19, 16, 18, 17, 20, 23, 24, 25, 26, 9, 8, 7, 6, 3, 2, 1, 0
  };

  private UserRegisters() {}

  /** Of the general register with this number in instructions. */
  static int encoded(int number) {
    return 8 * BY_ENCODING[number];
  }

  /** Of the register that has this bit in a sample's mask; negative if there is none. */
  static int sampled(int bit) {
    return bit < BY_SAMPLE.length ? 8 * BY_SAMPLE[bit] : -1;
  }
}
