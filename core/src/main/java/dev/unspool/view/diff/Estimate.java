package dev.unspool.view.diff;

/**
 * A change, and what it takes for one to be real.
 *
 * @param threshold the score that it must pass for sampling noise
 * @param chance its part of the chance of a false alarm from the spread of the runs
 */
record Estimate(Change change, Spread spread, double threshold, double chance) {
  /** No advice goes beyond this. */
  static final int MAX_RUNS = 1000;

  /** The difference that noise reaches with about this chance, in a cost of about this value. */
  double margin(double value, double risk) {
    double sampling = spread.samplingVariance(value);
    double ofRuns =
        spread.freedom() == 0
            ? 0
            : StudentT.critical(risk, spread.freedom())
                * Math.sqrt(sampling + spread.runVariance());
    return Math.max(threshold * Math.sqrt(sampling), ofRuns);
  }

  /** How many runs a side would bring the {@link #margin} down to this. */
  int runsFor(double margin, double value, double risk) {
    double variance = spread.varianceOfOnePair(value);
    int runs = (int) Math.clamp(variance * 4 / (margin * margin), 2, MAX_RUNS); // t is above 2
    while (runs < MAX_RUNS
        && Math.max(threshold, StudentT.critical(risk, 2 * runs - 2)) * Math.sqrt(variance / runs)
            > margin) {
      runs += 1 + runs / 20;
    }
    return Math.min(runs, MAX_RUNS);
  }
}
