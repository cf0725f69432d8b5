package dev.unspool.view.diff;

import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import java.util.Map;

/**
 * What is on one side of a comparison: one run, or the sum of several, which a label tells apart.
 *
 * @param interrupts for each event's name, the periods that were left out as those of interrupts
 */
public record RunSet(Aggregate aggregate, Names names, int count, Map<String, Long> interrupts) {
  /** The label that holds a run's number, counted from 0. */
  static final String LABEL = "run";

  public RunSet(Aggregate aggregate, Names names, int count) {
    this(aggregate, names, count, Map.of());
  }

  Profile profile() {
    return aggregate.profile();
  }

  RunSet with(Profile profile) {
    return new RunSet(aggregate.with(profile), names, count, interrupts);
  }

  int runOf(int row) {
    return count == 1
        ? 0
        : Integer.parseInt(profile().labels(row).others().getOrDefault(LABEL, ""));
  }
}
