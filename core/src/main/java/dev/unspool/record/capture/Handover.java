package dev.unspool.record.capture;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * Decides when the drain wakes the pipeline. That costs as much as unwinding dozens of samples, so
 * ordinary ones gather first. Whatever has the pipeline look at a live process does not wait.
 *
 * <p>One handover comes at the end of each interval, whatever others there were. The output is
 * written after that one, so that a sample does not wait here and then again for the write.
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
  private long intervalStart;
  private long lastRecord;
  private boolean isIdle;
  private boolean endsInterval;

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

  /** Whether the handover that was last found due is the one after which the output is written. */
  boolean endsInterval() {
    return endsInterval;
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
    endsInterval = nowMillis - intervalStart >= interval();
    intervalStart = endsInterval ? nowMillis : intervalStart;
    return endsInterval || isHurried || isUrgent || bytes > (isAlwaysPrompt ? 0 : MOST_BYTES);
  }
}
