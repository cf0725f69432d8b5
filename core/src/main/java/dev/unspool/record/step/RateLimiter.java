package dev.unspool.record.step;

import java.util.random.RandomGenerator;

/**
 * Keeps one event within its budget. Running earns credit, and each sample is charged what samples
 * have cost of late. Were it charged its own cost, code that is dear to follow would be sampled
 * less often than other code.
 */
final class RateLimiter {
  /** Each cost is paid off over about so many samples. */
  private static final int MEMORY = 16;

  /** Credit beyond the price of so many samples lapses, so that none come in bursts. */
  private static final int SAVINGS = 4;

  private final double share;
  private final RandomGenerator random;
  private double price;
  private double credit;
  private long unsampled;
  private long ranNanos;

  /**
   * @param share of the time that threads run, for which they may be held besides
   * @param guess what a sample costs, to begin with
   */
  RateLimiter(double share, long guess, RandomGenerator random) {
    this.share = share;
    this.random = random;
    price = (double) guess;
  }

  void ran(long nanos) {
    credit = Math.min(credit, SAVINGS * price) + share * (double) nanos;
    unsampled += nanos;
    ranNanos += nanos;
  }

  long ranNanos() {
    return ranNanos;
  }

  /** The running that no sample stands for yet, if there is credit for one; else 0. */
  long due() {
    return credit >= price ? unsampled : 0;
  }

  /** Pays for a sample. The sum varies, so as not to keep step with a periodic program. */
  void pay() {
    credit -= price * (0.5 + random.nextDouble());
    unsampled = 0;
  }

  /** Learns what an attempt has cost. If it failed, a later sample stands for its period too. */
  void settle(long heldNanos, long lostPeriod) {
    price += ((double) heldNanos - price) / MEMORY;
    unsampled += lostPeriod;
  }
}
