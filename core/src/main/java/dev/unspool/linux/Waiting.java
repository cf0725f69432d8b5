package dev.unspool.linux;

/** The numbers of {@code waitid}, and of the {@code siginfo_t} that it fills. */
final class Waiting {
  static final int ANY = 0;
  static final int BY_ID = 1;

  static final int NO_HANG = 1;
  static final int STOPPED = 2;
  static final int EXITED = 4;
  static final int LEAVE = 0x100_0000;
  static final int OWN_ONLY = 0x2000_0000; // those of the calling thread
  static final int THREADS_TOO = 0x4000_0000;

  static final int CODE_AT = 8;
  static final int PID_AT = 16;
  static final int STATUS_AT = 24;

  /** The code of a stop under ptrace, which is reported whatever the options say. */
  static final int TRAPPED = 4;

  private Waiting() {}
}
