package dev.unspool.record.stop;

/**
 * From /proc/TID/sched, which some kernels lack; then both are 0.
 *
 * @param lastNanos when the thread last got or left a CPU, on the scheduler's clock
 * @param count the times that it has left one
 */
record Switches(long lastNanos, long count) {
  /** How far apart the times can be for the two sides of one switch. */
  private static final long SAME_SWITCH_NANOS = 5_000;

  static Switches parse(String text) {
    return new Switches(digits(text, "\nse.exec_start"), digits(text, "\nnr_switches"));
  }

  /** Times are milliseconds with six decimals, so their digits are nanoseconds. */
  private static long digits(String text, String label) {
    long number = 0;
    for (int at = text.indexOf(label) + 1;
        at > 0 && at < text.length() && text.charAt(at) != '\n';
        at++) {
      char digit = text.charAt(at);
      number = digit >= '0' && digit <= '9' ? 10 * number + digit - '0' : number;
    }
    return number;
  }

  boolean isAt(long nanos) {
    return Math.abs(lastNanos - nanos) < SAME_SWITCH_NANOS;
  }
}
