package dev.unspool.profile;

import dev.unspool.stack.End;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The direct callers and callees of each function. A sample counts once for each pair of caller and
 * callee on its stack, however often that recurs.
 */
public final class CallEdges {
  /** In the place of a callee: the function's own code. In that of a caller: nothing. */
  public static final int NONE = CallTree.NONE;

  public record Edge(int function, long period) {}

  private final CallTree tree;
  private final Costs costs;

  /** A cut stack has the root that names the reason for its caller. */
  public CallEdges(Profile profile, Functions functions) {
    tree = new CallTree(profile, functions::of, (_, function) -> function);
    for (int row = 0; row < profile.rowCount(); row++) {
      End end = profile.labels(row).end();
      tree.add(0, end.isCut() ? functions.cut(end) : NONE, profile.stack(row), NONE, row);
    }
    costs = tree.sum();
  }

  public long whole() {
    return costs.whole().period();
  }

  public long total(int function) {
    return costs.total(function).period();
  }

  /** The heaviest first. */
  public List<Edge> callers(int function) {
    Map<Integer, Long> periods = new TreeMap<>();
    for (int node = costs.first(function); node != NONE; node = costs.next(node)) {
      if (!isRepeated(node)) {
        periods.merge(callerOf(node), tree.period(node), Long::sum);
      }
    }
    return sorted(periods);
  }

  public List<Edge> callees(int function) {
    Map<Integer, Long> periods = new TreeMap<>();
    for (int node = costs.first(function); node != NONE; node = costs.next(node)) {
      for (int child = costs.firstChild(node); child != NONE; child = costs.nextSibling(child)) {
        if (tree.isEnding(child) || !isRepeated(child)) {
          periods.merge(tree.key(child), tree.period(child), Long::sum);
        }
      }
    }
    return sorted(periods);
  }

  private int callerOf(int node) {
    return tree.key(tree.parent(node));
  }

  /** Whether the same caller has called the same function further up. */
  private boolean isRepeated(int node) {
    int above = costs.enclosing(node);
    while (above != NONE && callerOf(above) != callerOf(node)) {
      above = costs.enclosing(above);
    }
    return above != NONE;
  }

  private static List<Edge> sorted(Map<Integer, Long> periods) {
    return periods.entrySet().stream()
        .map(entry -> new Edge(entry.getKey(), entry.getValue()))
        .sorted(Comparator.comparingLong(Edge::period).reversed())
        .toList();
  }
}
