package dev.unspool.view.report;

import java.util.ArrayList;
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

  /** What follows its name. */
  String note = "";

  Branch(@Nullable Branch parent, int call) {
    this.parent = parent;
    this.call = call;
  }

  /** Counts paths that come to it from its parent. */
  void add(long pathsPeriod, long pathsCount) {
    period += pathsPeriod;
    count += pathsCount;
    if (parent != null) {
      parent.onwardPeriod += pathsPeriod;
      parent.onwardCount += pathsCount;
    }
  }

  /**
   * Makes its children of those forks that weigh enough, in a table of the weight {@code total}.
   */
  void adopt(List<Branch> forks, GraphStyle style, long total) {
    double least =
        style.mode == GraphStyle.Mode.FRACTAL
            ? Math.ceil(onwardPeriod * (style.threshold / 100))
            : style.least(total);
    List<Branch> kept = new ArrayList<>(1);
    for (int i = 0; i < forks.size(); i++) {
      if (forks.get(i).period >= least) {
        kept.add(forks.get(i));
      }
    }
    kept.sort(null);
    children = kept;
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
