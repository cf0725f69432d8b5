package dev.unspool.view.diff;

/**
 * One cost on both sides, in percent of each, or in the event's unit for an average run.
 *
 * @param score its distance from no change, in standard deviations of sampling noise
 * @param isReal whether that is too far for sampling noise, and for the spread of the runs
 */
public record Change(double before, double after, double score, boolean isReal) {
  public double difference() {
    return after - before;
  }

  /** In percent of what it was, and so infinite for a new function. */
  public double growth() {
    return difference() == 0 ? 0 : 100 * difference() / before;
  }

  public boolean grew() {
    return isReal && after > before;
  }

  public boolean shrank() {
    return isReal && after < before;
  }
}
