package dev.unspool.record.step;

/**
 * A timer finds a thread where it spends its time, but readers count entries as if every taken
 * branch had had the same chance. So where branches are sparse, fewer samples are kept, and each
 * has a longer period: then entries follow the branches, and periods still follow the time.
 */
final class Subsampling {
  /** All samples are kept where branches are this much more frequent than on average. */
  private static final double HEADROOM = 1.25;

  private static final double LEAST_CHANCE = 0.125;

  private double rates;
  private long samples;

  /** The chance with which to keep a sample of a thread that takes branches at this rate. */
  double chanceOf(double rate) {
    double usual = samples == 0 ? 0 : rates / (double) samples;
    rates += rate;
    samples++;
    return usual == 0 ? 1 : Math.clamp(rate / (HEADROOM * usual), LEAST_CHANCE, 1);
  }
}
