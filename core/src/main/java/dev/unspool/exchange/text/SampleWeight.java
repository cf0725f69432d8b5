package dev.unspool.exchange.text;

import java.util.Arrays;

/**
 * Tells how many samples are behind folded stacks, whose weights are counts with some tools and
 * periods with others. To take nanoseconds for samples would make any difference look certain.
 */
final class SampleWeight {
  /** Few profiles have so many samples, and a hundredth of a second has so many nanoseconds. */
  private static final long MOST_SAMPLES = 10_000_000;

  /** A common divisor as great as this is no accident. */
  private static final long LEAST_PERIOD = 1000;

  private SampleWeight() {}

  /** The likely weight of one sample. The weights are positive. */
  static long among(long[] weights, boolean arePeriods) {
    long sum = 0;
    long divisor = 0;
    for (long weight : weights) {
      sum += weight;
      divisor = greatestCommonDivisor(weight, divisor);
    }
    if (sum < MOST_SAMPLES && !arePeriods) {
      return 1;
    } else if (divisor >= LEAST_PERIOD) {
      return divisor;
    }
    return ofRareStack(weights); // the period varies, or these are counts after all
  }

  /** Many stacks are sampled only once. */
  static long ofRareStack(long[] weights) {
    long[] sorted = weights.clone();
    Arrays.sort(sorted);
    return sorted[sorted.length / 4];
  }

  private static long greatestCommonDivisor(long a, long b) {
    return b == 0 ? a : greatestCommonDivisor(b, a % b);
  }
}
