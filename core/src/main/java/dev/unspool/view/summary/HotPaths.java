package dev.unspool.view.summary;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Paths;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.End;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The heaviest parts of a call tree, in as much detail as a number of lines can hold. */
final class HotPaths {
  /** Calls that follow each other on one line, and the weight that reaches the last of them. */
  record Line(int indent, List<String> calls, long weight) {}

  /**
   * @param least the smallest share of the whole that is shown
   * @param slack how much of a line's weight may go elsewhere along it
   */
  private record Detail(double least, double slack) {}

  private static final List<Detail> FINE_TO_COARSE =
      List.of(
          new Detail(0.02, 0.03),
          new Detail(0.04, 0.1),
          new Detail(0.05, 0.3),
          new Detail(0.07, 0.5),
          new Detail(0.1, 0.7),
          new Detail(0.15, 1));

  private final Profile profile;
  private final Functions functions;

  private final StackTree tree = new StackTree();
  private final long[] weights;

  /** By their caller, the paths that any detail would show. */
  private final Map<Integer, List<Integer>> heavy = new HashMap<>();

  private long whole;

  HotPaths(Profile profile, Metric metric, Functions functions) {
    this.profile = profile;
    this.functions = functions;

    Paths paths = new Paths(profile, (path, frame) -> isTelling(frame) ? step(path, frame) : path);
    LongArrayList sums = new LongArrayList();
    for (int row : profile.rowsOf(metric)) {
      End end = profile.labels(row).end();
      int root = end.isCut() ? tree.push(StackTree.EMPTY, functions.cut(end)) : StackTree.EMPTY;
      int path = step(paths.ofStack(root, profile.stack(row)), innermost(row));
      sums.resize(tree.size());
      sums.buffer[path] += profile.period(row);
      whole += profile.period(row);
    }
    weights = sums.toArray();
    for (int path = weights.length - 1; path >= 0; path--) {
      if (tree.caller(path) != StackTree.EMPTY) {
        weights[tree.caller(path)] += weights[path];
      }
      if (weights[path] >= least(FINE_TO_COARSE.getFirst())) {
        heavy.computeIfAbsent(tree.caller(path), _ -> new ArrayList<>()).addFirst(path);
      }
    }
  }

  long whole() {
    return whole;
  }

  List<Line> lines(int maxLines) {
    List<Line> lines = new ArrayList<>();
    for (Detail detail : FINE_TO_COARSE) {
      lines.clear();
      addAll(callees(StackTree.EMPTY, detail), 0, detail, lines);
      if (lines.size() <= maxLines) {
        break;
      }
    }
    return lines;
  }

  /** A recursion is one step. */
  private int step(int path, int frame) {
    int longer = path;
    for (int function : functions.called(frame)) {
      longer = tree.pushOnce(longer, function);
    }
    return longer;
  }

  /** A caller without a name says nothing. */
  private boolean isTelling(int frame) {
    return functions.hasSymbol(functions.physical(frame));
  }

  private int innermost(int row) {
    int stack = profile.stack(row);
    return stack == StackTree.EMPTY ? profile.leaf(row) : profile.stacks().frame(stack);
  }

  private long least(Detail detail) {
    return Math.max(1, Math.round(whole * detail.least()));
  }

  private List<Integer> callees(int caller, Detail detail) {
    List<Integer> callees = new ArrayList<>(heavy.getOrDefault(caller, List.of()));
    callees.removeIf(path -> weights[path] < least(detail));
    callees.sort(Comparator.comparingLong(path -> -weights[path]));
    return callees;
  }

  /** Each level weighs less than the last by a fixed share, which bounds the recursion. */
  private void addAll(List<Integer> siblings, int indent, Detail detail, List<Line> lines) {
    for (int first : siblings) {
      List<String> calls = new ArrayList<>(List.of(functions.briefName(tree.frame(first))));
      int last = first;
      List<Integer> callees = callees(last, detail);
      while (callees.size() == 1
          && weights[callees.getFirst()] >= weights[first] * (1 - detail.slack())) {
        last = callees.getFirst();
        calls.add(functions.briefName(tree.frame(last)));
        callees = callees(last, detail);
      }
      lines.add(new Line(indent, calls, weights[last]));
      addAll(callees, indent + 1, detail, lines);
    }
  }
}
