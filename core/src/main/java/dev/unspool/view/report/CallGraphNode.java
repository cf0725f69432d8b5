package dev.unspool.view.report;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A call in the graph of one row, with the weight of the paths that run through it. */
final class CallGraphNode implements Comparable<CallGraphNode> {
  final @Nullable CallGraphNode parent;
  final int call;
  long period;
  long count;

  /** The weight of the paths that go on, whether their next call is shown or not. */
  long onwardPeriod;

  long onwardCount;

  /** Those that reach the threshold, the heaviest first. */
  List<CallGraphNode> children = List.of();

  /** The paths that are yet to be sorted into children. */
  CallGraphs.@Nullable Strand strands;

  /** What follows its name. */
  String note = "";

  CallGraphNode(@Nullable CallGraphNode parent, int call) {
    this.parent = parent;
    this.call = call;
  }

  /** It stands for no call. */
  static CallGraphNode root() {
    return new CallGraphNode(null, ReportSites.NONE);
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
  void adopt(List<CallGraphNode> forks, GraphStyle style, long total) {
    double least =
        style.mode == GraphStyle.Mode.FRACTAL
            ? Math.ceil(onwardPeriod * (style.threshold / 100))
            : style.least(total);
    List<CallGraphNode> kept = new ArrayList<>(1);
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
  public int compareTo(CallGraphNode other) {
    int byWeight = Long.compareUnsigned(other.period, period);
    return byWeight != 0 ? byWeight : Integer.compare(call, other.call);
  }
}
