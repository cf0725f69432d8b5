package dev.unspool.record.capture;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Decides when the drain wakes the pipeline. That costs as much as unwinding dozens of samples, so
 * ordinary ones gather first. Whatever has the pipeline look at a live process does not wait.
 */
final class Handover {
  static final long LONGEST_MILLIS = 200;

  /** The pipeline may hold samples for a while, and needs to be woken to write them. */
  static final long IDLE_MILLIS = 1000;

  /** More would no longer be in the processor's caches. */
  static final long MOST_BYTES = 4 << 20;

  /** So many pauses bring more rounds than a record needs to get through the pipeline. */
  static final int HURRIED_PAUSES = 4;

  private volatile boolean isAlwaysPrompt;
  private final AtomicInteger hurried = new AtomicInteger();
  private long last;
  private long lastRecord;
  private boolean isIdle;

  /** From now on no record waits. Any thread may call this. */
  void stayPrompt() {
    isAlwaysPrompt = true;
  }

  /** Has the next pauses each end with rounds, even without records. Any thread may call this. */
  void hurry() {
    hurried.set(HURRIED_PAUSES);
  }

  boolean isHurried() {
    return hurried.get() > 0;
  }

  /** The most milliseconds from one handover to the next. */
  long interval() {
    return isIdle && !isAlwaysPrompt ? IDLE_MILLIS : LONGEST_MILLIS;
  }

  /** Whether, at the last pause, nothing had come for a while. */
  boolean isIdle() {
    return isIdle;
  }

  /**
   * Is asked after each pause.
   *
   * @param bytes those of the records that have come since it last said yes
   * @param isUrgent whether one of them cannot wait
   */
  boolean isDue(long nowMillis, long bytes, boolean isUrgent) {
    boolean isHurried = isHurried() && hurried.getAndDecrement() > 0;
    lastRecord = bytes > 0 || isUrgent ? nowMillis : lastRecord;
    isIdle = !isHurried && nowMillis - lastRecord > IDLE_MILLIS;
    boolean isDue =
        isHurried
            || isUrgent
            || bytes > (isAlwaysPrompt ? 0 : MOST_BYTES)
            || nowMillis - last >= interval();
    last = isDue ? nowMillis : last;
    return isDue;
  }
}
