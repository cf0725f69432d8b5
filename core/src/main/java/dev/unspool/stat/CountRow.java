package dev.unspool.stat;

import org.jspecify.annotations.Nullable;

/**
 * One line of results.
 *
 * @param count in the series' unit; null if the kernel does not support the event
 * @param cpus how many have counted at this place
 * @param spread the standard error of the mean of several runs, as a percentage of that mean
 */
record CountRow(
    CounterSeries series, String place, int cpus, @Nullable Count count, double spread) {
  boolean isCounted() {
    return count != null && count.running() > 0;
  }

  Count countOrNone() {
    return count == null ? Count.NONE : count;
  }

  double value() {
    return isCounted() ? countOrNone().value() : 0;
  }

  /** What stands in the place of a value that there is not. */
  String absence() {
    return count == null ? "<not supported>" : "<not counted>";
  }

  /** A fraction is shown only in a unit that is larger than what the kernel counts. */
  int decimals() {
    return series.scale() == Math.floor(series.scale()) ? 0 : 2;
  }
}
