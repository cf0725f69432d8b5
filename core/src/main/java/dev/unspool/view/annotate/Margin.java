package dev.unspool.view.annotate;

import com.carrotsearch.hppc.IntIntHashMap;
import dev.unspool.profile.CallTree;
import dev.unspool.profile.Costs;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile;
import dev.unspool.view.Output;
import dev.unspool.view.Shares;

/** The columns of costs to the left of a listing, as shares of the function's whole cost. */
final class Margin {
  private static final int WIDTH = 8;

  private final Output out;
  private final Shares shares;
  private final Profile profile;
  private final Metric metric;
  private final long whole;
  private final boolean withChildren;
  private final Annotation.Lines lines;

  Margin(
      Output out,
      Shares shares,
      Profile profile,
      Metric metric,
      long whole,
      boolean withChildren,
      Annotation.Lines lines) {
    this.lines = lines;
    this.out = out;
    this.shares = shares;
    this.profile = profile;
    this.metric = metric;
    this.whole = whole;
    this.withChildren = withChildren;
  }

  Costs measure(IntIntHashMap placeOfFrame) {
    return measure(profile, metric, placeOfFrame);
  }

  /**
   * What an event spent at some numbered places, such as lines, each of which is a set of frames.
   */
  static Costs measure(Profile profile, Metric metric, IntIntHashMap placeOfFrame) {
    int[] nowhere = {};
    CallTree tree =
        new CallTree(
            profile,
            frame ->
                placeOfFrame.containsKey(frame) ? new int[] {placeOfFrame.get(frame)} : nowhere,
            (_, place) -> place);
    for (int row : profile.rowsOf(metric)) {
      int sampled = placeOfFrame.getOrDefault(profile.leaf(row), CallTree.NONE);
      tree.add(0, CallTree.NONE, profile.stack(row), sampled, row);
    }
    return tree.sum();
  }

  Output heading() {
    return out.text(withChildren ? "\n# Children      Self  " : "\n#     Self  ");
  }

  Output print(Costs costs, int place) {
    lines.costing(costs.total(place).period());
    if (withChildren) {
      share(costs.total(place).period());
    }
    return share(costs.self(place).period()).spaces(2);
  }

  Output besideSource() {
    lines.source();
    return blank();
  }

  Output blank() {
    return out.spaces((withChildren ? 2 : 1) * (2 + WIDTH) + 2);
  }

  private Output share(long part) {
    out.spaces(2);
    return out.spaces(WIDTH - (part == 0 ? 0 : shares.print(part, whole, WIDTH)));
  }
}
