package dev.unspool.record;

/**
 * When threads are stopped for samples, and how much that may cost.
 *
 * @param overhead the share by which it may slow the program
 */
public record Stopping(When when, double overhead) {
  public static final Stopping USUAL = new Stopping(When.NEEDED, 0.05);

  public enum When {
    /** Where the kernel denies its events, and for frames that only a stop can give. */
    NEEDED,
    ALWAYS,
    NEVER
  }
}
