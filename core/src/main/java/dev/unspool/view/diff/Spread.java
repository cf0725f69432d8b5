package dev.unspool.view.diff;

/**
 * Tells a change from the spread of the runs, by Student's t-test. A run's variance is that of its
 * sampling plus that between runs, so sampling noise is the floor. The second part is pooled over
 * both sides, which lets a single run borrow it from the other side.
 */
final class Spread {
  private final Measurements before;
  private final Measurements after;
  private final double betweenRuns;

  Spread(Measurements before, Measurements after) {
    this.before = before;
    this.after = after;
    double scatter =
        before.count() * before.excessScatter() + after.count() * after.excessScatter();
    double room =
        before.count() * (1 - before.concentration()) + after.count() * (1 - after.concentration());
    betweenRuns = freedom() > 0 ? Math.max(0, scatter / room) : 0;
  }

  /** 0 if nothing is known of the spread. */
  int freedom() {
    return Math.max(0, before.count() + after.count() - 2);
  }

  double before() {
    return before.mean();
  }

  double after() {
    return after.mean();
  }

  /** Whether the same work would give a difference this large with less than this chance. */
  boolean isBeyond(double chance) {
    double variance =
        runVariance() + before.samplingVariance(before()) + after.samplingVariance(after());
    return freedom() > 0
        && Math.abs(after() - before())
            > StudentT.critical(chance, freedom()) * Math.sqrt(variance);
  }

  /** Of the difference, from sampling alone, for a cost of about this value. */
  double samplingVariance(double value) {
    return before.samplingVariance(value) + after.samplingVariance(value);
  }

  /** Of the difference, from the runs' being unlike. */
  double runVariance() {
    return betweenRuns * (before.concentration() + after.concentration());
  }

  /** Of the difference, if each side had one run that is like those that it has. */
  double varianceOfOnePair(double value) {
    return 2 * betweenRuns
        + before.count() * before.samplingVariance(value)
        + after.count() * after.samplingVariance(value);
  }
}
