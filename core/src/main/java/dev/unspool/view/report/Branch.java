package dev.unspool.view.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call in the graph of one row, with the weight of the paths that run through it. */
final class Branch implements Comparable<Branch> {
  final @Nullable Branch parent;
  final int call;
  long period;
  long count;

  /** The weight of the paths that go on, whether their next call is shown or not. */
  long onwardPeriod;

  long onwardCount;

  /** Those that reach the threshold, the heaviest first. */
  List<Branch> children = List.of();

  /** The paths that are yet to be sorted into children. */
  CallGraphs.@Nullable Strand strands;

  Branch(@Nullable Branch parent, int call) {
    this.parent = parent;
    this.call = call;
  }

  long endingPeriod() {
    return period - onwardPeriod;
  }

  /** Whether all of its paths go on to the same call, which is then drawn without a fork. */
  boolean runsOn() {
    return children.size() == 1 && children.getFirst().count == count;
  }

  @Override
  public int compareTo(Branch other) {
    int byWeight = Long.compareUnsigned(other.period, period);
    return byWeight != 0 ? byWeight : Integer.compare(call, other.call);
  }
}
