package dev.unspool.record.stop;

import dev.unspool.linux.Proc;
import dev.unspool.linux.Signals;

/**
 * What a thread does with signals at one moment. Each is a mask.
 *
 * @param pending for this thread alone; {@code shared} are pending for its whole process
 */
public record SignalState(long pending, long shared, long blocked, long ignored, long caught) {
  static final int SEGMENTATION_FAULT = 11;
  static final int CHILD = 17;
  private static final int CONTINUE = 18;
  public static final int URGENT = 23;
  public static final int WINDOW = 28;
  private static final long IGNORED_BY_DEFAULT =
      Signals.bit(CHILD) | Signals.bit(CONTINUE) | Signals.bit(URGENT) | Signals.bit(WINDOW);

  public static SignalState of(int tid) {
    return in(Proc.status(tid), 0);
  }

  /** From the text of a status file, at or after a place in it. */
  static SignalState in(String status, int from) {
    int at = status.indexOf("\nSigPnd:", from);
    String masks = at < 0 ? "" : status.substring(at, Math.min(status.length(), at + 128));
    return new SignalState(
        Proc.mask(masks, "SigPnd"),
        Proc.mask(masks, "ShdPnd"),
        Proc.mask(masks, "SigBlk"),
        Proc.mask(masks, "SigIgn"),
        Proc.mask(masks, "SigCgt"));
  }

  /** Whether the kernel would throw the signal away, were the thread not traced. */
  boolean ignores(int signal) {
    return has(discarded(), signal);
  }

  /** Whether a signal is waiting that would interrupt a system call of an untraced thread too. */
  boolean isInterrupting() {
    return ((pending | shared) & ~blocked & ~discarded()) != 0;
  }

  private long discarded() {
    return ignored | (IGNORED_BY_DEFAULT & ~caught);
  }

  public static boolean has(long mask, int signal) {
    return (mask & Signals.bit(signal)) != 0;
  }
}
