package dev.unspool.record.step;

import dev.unspool.linux.Proc;
import dev.unspool.linux.Signals;

/**
 * What a thread does with signals at one moment. Each is a mask.
 *
 * @param pending for this thread alone; {@code shared} are pending for its whole process
 */
record SignalState(long pending, long shared, long blocked, long ignored, long caught) {
  static final int STOP = 19;

  private static final int CHILD = 17;
  private static final int CONTINUE = 18;
  private static final int URGENT = 23;
  private static final int WINDOW = 28;

  /** glibc and musl never let a program block this, and their handlers ignore a stray one. */
  private static final int LIBRARY = 33;

  private static final long IGNORED_BY_DEFAULT =
      Signals.bit(CHILD) | Signals.bit(CONTINUE) | Signals.bit(URGENT) | Signals.bit(WINDOW);

  static SignalState of(int tid) {
    String status = Proc.status(tid);
    return new SignalState(
        Proc.mask(status, "SigPnd"),
        Proc.mask(status, "ShdPnd"),
        Proc.mask(status, "SigBlk"),
        Proc.mask(status, "SigIgn"),
        Proc.mask(status, "SigCgt"));
  }

  /** Whether the kernel would throw the signal away, were the thread not traced. */
  boolean ignores(int signal) {
    return has(ignored | (IGNORED_BY_DEFAULT & ~caught), signal);
  }

  /**
   * The signal that the thread would mind least, should one of ours reach it. It may be blocked, if
   * all that are harmless are. 0 if there is none.
   */
  int leastMinded() {
    if (has((caught | ignored) & ~blocked, LIBRARY)) {
      return LIBRARY;
    }
    long busy = pending | shared;
    for (long unfit : new long[] {busy | blocked | caught, busy | blocked, busy}) {
      if (!has(unfit, WINDOW) || !has(unfit, URGENT)) {
        return has(unfit, WINDOW) ? URGENT : WINDOW;
      }
    }
    return 0;
  }

  static boolean has(long mask, int signal) {
    return (mask & Signals.bit(signal)) != 0;
  }
}
