package dev.unspool.record.stop;

import java.util.random.RandomGenerator;

/**
 * Sets the time between two looks so that the program is slowed by a given share. A look stops the
 * threads that are on a CPU, so each pays for up to one stop an interval, and they share the cost
 * of finding them. Recent costs count, not a sample's own: else code that is dear to sample would
 * be sampled less often than other code.
 */
final class StopBudget {
  /** An average follows about so many of the last values. */
  private static final int MEMORY = 16;

  /** A cost counts as no more than so many averages. The first ones include loading our classes. */
  private static final int OUTLIER = 4;

  private static final double FIRST_GUESS_NANOS = 100_000;

  /** No fewer of the running threads are assumed to be caught by a look. */
  private static final double LEAST_CATCH = 0.125;

  /**
   * However late the looks come, the pause between two is no less than this part of the interval.
   */
  private static final double LEAST_PAUSE = 0.25;

  private final double share;
  private final long shortest;
  private double stopCost = FIRST_GUESS_NANOS;
  private double lookCost = FIRST_GUESS_NANOS / 4;
  private long lastPause;

  /**
   * By how much the time between two looks exceeds the pause: for the stops, and for getting a CPU.
   */
  private double delay;

  // Sums over the last looks, in which the older ones fade.
  private double looks = 1;
  private double stops = 1;
  private double samples = 1;
  private double wallNanos = 1;
  private double ranNanos = 1;

  /** {@code shortest} is the least mean interval, in nanoseconds. */
  StopBudget(double share, long shortest) {
    this.share = share;
    this.shortest = shortest;
  }

  /** Since the last look, so much time has passed and the threads have run for so long. */
  void looked(long cost, long passed, long ran) {
    lookCost = averaged(lookCost, cost);
    delay +=
        (Math.clamp(lastPause == 0 ? 0 : passed - lastPause, 0, meanInterval()) - delay) / MEMORY;
    double kept = 1 - 1.0 / (4 * MEMORY);
    looks = kept * looks + 1;
    stops *= kept;
    samples *= kept;
    wallNanos = kept * wallNanos + (double) passed;
    ranNanos = kept * ranNanos + (double) ran;
  }

  void stopped(long cost, boolean hasSample) {
    stopCost = averaged(stopCost, cost);
    stops++;
    samples += hasSample ? 1 : 0;
  }

  private static double averaged(double average, long nanos) {
    return average + (Math.min((double) nanos, OUTLIER * average) - average) / MEMORY;
  }

  long meanInterval() {
    double cpus = ranNanos / wallNanos;
    double caught = Math.clamp(stops / (looks * cpus + Double.MIN_NORMAL), LEAST_CATCH, 1);
    return Math.max(shortest, (long) ((caught * stopCost + lookCost / Math.max(1, cpus)) / share));
  }

  /** The running between two samples of a thread, on average. */
  long meanPeriod() {
    double interval = (double) meanInterval();
    return (long) Math.clamp(ranNanos / (samples + 1), interval, interval / LEAST_CATCH);
  }

  /** It varies, so as not to keep step with a periodic program. */
  long nextPause(RandomGenerator random) {
    double interval = (double) meanInterval();
    lastPause =
        (long) (Math.max(interval - delay, LEAST_PAUSE * interval) * (0.5 + random.nextDouble()));
    return lastPause;
  }
}
