package dev.unspool.record.account;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.ObjectLongHashMap;

/**
 * Sets the counts of one event against its samples, as threads end.
 *
 * <p>The two differ either way for a single thread: the kernel lets sibling threads share one
 * timer, so one may get the tick that another has run up to. Hence the balance is kept by thread
 * name, and no more is ever paid out than is missing from all threads together. A gap under one
 * percent is left alone, so that an ordinary profile has no row for it.
 */
final class Ledger {
  private static final int NEGLIGIBLE_PART = 100;
  private static final int NEGLIGIBLE_PERIODS = 2;
  private static final int MOST_NAMES = 4096;

  private final IntLongHashMap sampledByThread = new IntLongHashMap();
  private final ObjectLongHashMap<String> owedByName = new ObjectLongHashMap<>();
  private long period;
  private long sampled;
  private long counted;
  private long missing;
  private long paid;

  /** {@code period} is that of a sample, until one tells better. */
  Ledger(long period) {
    this.period = period;
  }

  void sampled(int tid, long weight) {
    sampledByThread.addTo(tid, weight);
    sampled += weight;
    period = weight;
  }

  long sampledOf(int tid) {
    return sampledByThread.get(tid);
  }

  /** The counts of the threads that are settled. */
  long counted() {
    return counted;
  }

  /** All that is in the recording, as samples or as time that was not sampled. */
  long recorded() {
    return sampled + paid;
  }

  long period() {
    return period;
  }

  /** Closes a thread's account, and gives what is now due under its name. */
  long settle(int tid, String name, long count) {
    long gap = count - sampledByThread.remove(tid);
    counted += count;
    missing += gap;
    if (owedByName.size() == MOST_NAMES) {
      owedByName.clear();
    }
    long owed = owedByName.addTo(name, gap);
    long due = isWorthTelling(missing) ? Math.max(0, Math.min(owed, missing - paid)) : 0;
    owedByName.addTo(name, -due);
    paid += due;
    return due;
  }

  /** What is still missing of a sum for all threads, if that is worth telling. */
  long restOf(long total) {
    return isWorthTelling(total - sampled) ? Math.max(0, total - recorded()) : 0;
  }

  private boolean isWorthTelling(long gap) {
    return gap >= Math.max(NEGLIGIBLE_PERIODS * period, (sampled + gap) / NEGLIGIBLE_PART);
  }
}
