package dev.unspool.view.script;

/** How times are shown. */
public final class Clock {
  /** What a time counts from. */
  public enum Zero {
    BOOT,
    FIRST_LINE,
    PREVIOUS_LINE
  }

  private final boolean isFine;
  private final Zero zero;
  private long reference;

  /** A fine clock shows nanoseconds, another microseconds. */
  public Clock(boolean isFine, Zero zero) {
    this.isFine = isFine;
    this.zero = zero;
  }

  boolean isFine() {
    return isFine;
  }

  long show(long time) {
    if (zero == Zero.BOOT) {
      return time;
    }
    long shown = reference == 0 ? 0 : Math.max(0, time - reference);
    if (reference == 0 || zero == Zero.PREVIOUS_LINE) {
      reference = time;
    }
    return shown;
  }
}
