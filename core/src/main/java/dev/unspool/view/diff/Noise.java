package dev.unspool.view.diff;

import dev.unspool.profile.Weight;

/**
 * Tells a change from the luck of sampling, by a likelihood-ratio test (the G-test), which unlike a
 * normal approximation holds for few samples and for profiles of very unequal length.
 */
public final class Noise {
  /** The chance that two samplings of one and the same work show any change at all. */
  private static final double FALSE_ALARMS = 0.01;

  private final Scale scale;
  private final Weight oldWhole;
  private final Weight newWhole;

  private final int oldRuns;
  private final int newRuns;

  public Noise(Scale scale, Weight oldWhole, Weight newWhole) {
    this(scale, oldWhole, 1, newWhole, 1);
  }

  /** For weights that are the sums of so many runs. */
  Noise(Scale scale, Weight oldWhole, int oldRuns, Weight newWhole, int newRuns) {
    this.scale = scale;
    this.oldWhole = oldWhole;
    this.newWhole = newWhole;
    this.oldRuns = oldRuns;
    this.newRuns = newRuns;
  }

  /** The score that a change must pass if it is one of so many: Bonferroni's correction. */
  public static double threshold(int tests) {
    double tail = FALSE_ALARMS / 2 / Math.max(1, tests);
    double score = 2;
    while (Math.exp(-score * score / 2) / (score * Math.sqrt(2 * Math.PI)) > tail) {
      score += 0.01; // the left side bounds the normal distribution's tail from above
    }
    return score;
  }

  /** How far apart two parts of the wholes are, in standard deviations. */
  public double score(Weight before, Weight after) {
    // Samples of unequal periods tell less than their number suggests, so they count in grains.
    double oldGrain = grain(oldWhole);
    double newGrain = grain(newWhole);
    double lumpiness = Math.max(1, Math.max(grain(before) / oldGrain, grain(after) / newGrain));
    double oldCount = (double) before.period() / oldGrain;
    double newCount = (double) after.period() / newGrain;
    double deviance;
    if (scale == Scale.ABSOLUTE) {
      deviance = deviance(oldCount, oldRuns / oldGrain, newCount, newRuns / newGrain);
    } else {
      double oldAll = (double) oldWhole.period() / oldGrain;
      double newAll = (double) newWhole.period() / newGrain;
      deviance =
          deviance(oldCount, oldAll, newCount, newAll)
              + deviance(oldAll - oldCount, oldAll, newAll - newCount, newAll);
    }
    return Math.sqrt(Math.max(0, deviance) / lumpiness);
  }

  /** About the least growth that passes a threshold, in percent, for this share of the whole. */
  double leastVisible(double share, double threshold) {
    double variance =
        grain(oldWhole) / (double) oldWhole.period() + grain(newWhole) / (double) newWhole.period();
    return 100 * threshold * Math.sqrt(variance * (scale == Scale.SHARES ? 1 - share : 1) / share);
  }

  /** The period of equal samples that would make a weight as uncertain as it is. */
  static double grain(Weight weight) {
    return weight.period() <= 0 ? 0 : weight.squares() / (double) weight.period();
  }

  /** Of two Poisson counts, from their being in proportion to their exposures. */
  private static double deviance(double a, double aExposure, double b, double bExposure) {
    double rate = (a + b) / (aExposure + bExposure);
    return 2 * (term(a, rate * aExposure) + term(b, rate * bExposure));
  }

  private static double term(double seen, double expected) {
    return seen <= 0 ? 0 : seen * Math.log(seen / expected);
  }
}
