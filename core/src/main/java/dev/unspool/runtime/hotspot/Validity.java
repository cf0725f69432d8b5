package dev.unspool.runtime.hotspot;

/**
 * For which samples a structure that was read from a JVM holds. The JVM frees code and classes and
 * reuses their memory, and every read is later than the sample that asks for it.
 */
final class Validity {
  /** What ran this recently may be what a sample means, though something else lies there now. */
  private static final long RECENT_NANOS = 1_000_000_000;

  private long checked;
  private long lastUsed;
  private long from;

  /** {@code now} is from just before the structure was read. */
  Validity(long now) {
    checked = now;
  }

  /** Whether the process has been looked at since a sample's time. */
  boolean isChecked(long time) {
    return time <= checked;
  }

  void check(long now) {
    checked = now;
  }

  /** The samples that are on their way from {@code time} on may mean either, and get neither. */
  void succeed(Validity old, long time) {
    from = time - old.lastUsed < RECENT_NANOS ? checked : from;
  }

  boolean admits(long time) {
    lastUsed = time;
    return time >= from;
  }
}
