package dev.unspool.view.summary;

import dev.unspool.view.summary.CallTree.Node;
import java.util.ArrayList;
import java.util.List;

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

  private final List<Line> lines = new ArrayList<>();
  private final long least;
  private final double slack;

  private HotPaths(Node root, Detail detail) {
    least = Math.max(1, Math.round(root.weight * detail.least()));
    slack = detail.slack();
    addAll(root.children(least), 0);
  }

  static List<Line> of(Node root, int maxLines) {
    List<Line> lines = List.of();
    for (Detail detail : FINE_TO_COARSE) {
      lines = new HotPaths(root, detail).lines;
      if (lines.size() <= maxLines) {
        break;
      }
    }
    return lines;
  }

  /** Each level weighs less than the last by a fixed share, which bounds the recursion. */
  private void addAll(List<Node> siblings, int indent) {
    for (Node first : siblings) {
      List<String> calls = new ArrayList<>(List.of(first.function.name));
      Node last = first;
      List<Node> children = last.children(least);
      while (children.size() == 1 && children.getFirst().weight >= first.weight * (1 - slack)) {
        last = children.getFirst();
        calls.add(last.function.name);
        children = last.children(least);
      }
      lines.add(new Line(indent, calls, last.weight));
      addAll(children, indent + 1);
    }
  }
}
