package dev.unspool.view.diff;

/** One cost in each run of a side, in percent of the run or in the event's unit. */
final class Measurements {
  private final Scale scale;
  private final double grain;
  private final double[] values;

  /** Each run's part in the mean. A share counts by its run's length, so a stub does no harm. */
  private final double[] weights;

  private final double sumOfWholes;
  private final int count;

  /** {@code grain} is the period of equal samples that would be as uncertain as the cost's. */
  Measurements(Scale scale, double[] parts, double[] wholes, double grain) {
    this.scale = scale;
    this.grain = grain;
    values = new double[parts.length];
    weights = new double[parts.length];
    double sum = 0;
    for (double whole : wholes) {
      sum += whole;
    }
    sumOfWholes = sum;
    int counted = 0;
    for (int run = 0; run < parts.length; run++) {
      if (scale == Scale.ABSOLUTE || wholes[run] > 0) {
        values[run] = scale == Scale.ABSOLUTE ? parts[run] : 100 * parts[run] / wholes[run];
        weights[run] = scale == Scale.ABSOLUTE ? 1.0 / parts.length : wholes[run] / sum;
        counted++;
      }
    }
    count = counted;
  }

  /** Of the runs that tell something. */
  int count() {
    return count;
  }

  double mean() {
    double mean = 0;
    for (int run = 0; run < values.length; run++) {
      mean += weights[run] * values[run];
    }
    return mean;
  }

  /** What sampling alone gives the mean, if the true value is this. */
  double samplingVariance(double value) {
    return scale == Scale.ABSOLUTE
        ? value * grain / count
        : Math.max(0, value * (100 - value)) * grain / sumOfWholes;
  }

  /** The part of a single run's variance that stays in the mean: 1/n for runs of one length. */
  double concentration() {
    double sum = 0;
    for (double weight : weights) {
      sum += weight * weight;
    }
    return sum;
  }

  /** The weighted squares around the mean, less what sampling is expected to add to them. */
  double excessScatter() {
    double mean = mean();
    double scatter = 0;
    for (int run = 0; run < values.length; run++) {
      scatter += weights[run] * (values[run] - mean) * (values[run] - mean);
    }
    return scatter - (count - 1) * samplingVariance(mean);
  }
}
