package dev.unspool.view.report;

import static dev.unspool.view.report.CallTree.NONE;

import java.util.Arrays;

/** Where each row occurs in a finished {@link CallTree}, and what it weighs with its callees. */
final class Occurrences {
  private final CallTree tree;
  private final int[] firstChild;
  private final int[] nextSibling;
  private final int[] firstOfRow;
  private final int[] nextOfRow;
  private final int[] enclosing;
  private final long[] totals;
  private final int[] longestPaths;

  /** {@code startsAtCallers} is the direction in which {@link #longestPath} is measured. */
  Occurrences(CallTree tree, int rowCount, boolean startsAtCallers) {
    this.tree = tree;
    firstChild = filled(tree.size());
    nextSibling = filled(tree.size());
    nextOfRow = new int[tree.size()];
    enclosing = new int[tree.size()];
    firstOfRow = filled(rowCount);
    totals = new long[rowCount];
    longestPaths = new int[rowCount];
    int[] heights = link();
    int[] open = filled(rowCount);
    for (int node = 0; node < tree.size(); node++) {
      if (tree.parent(node) == NONE) {
        walk(node, open, startsAtCallers ? heights : new int[0]);
      }
    }
  }

  int firstChild(int node) {
    return firstChild[node];
  }

  int nextSibling(int node) {
    return nextSibling[node];
  }

  /** The first of the row's calls and endings. */
  int first(int row) {
    return firstOfRow[row];
  }

  int next(int node) {
    return nextOfRow[node];
  }

  /** The nearest node above this one that has the same row, as in a recursion. */
  int enclosing(int node) {
    return enclosing[node];
  }

  /** The weight of the samples that have the row anywhere on their stack, each counted once. */
  long total(int row) {
    return totals[row];
  }

  /** The number of calls in the longest path of the row's graph. */
  int longestPath(int row) {
    return longestPaths[row];
  }

  /** Links children to parents. Gives for each node the most calls on a way down from it. */
  private int[] link() {
    int[] heights = new int[tree.size()];
    for (int node = tree.size() - 1; node >= 0; node--) {
      int parent = tree.parent(node);
      if (parent != NONE) {
        nextSibling[node] = firstChild[parent];
        firstChild[parent] = node;
        heights[parent] = Math.max(heights[parent], heights[node] + 1);
      }
    }
    return heights;
  }

  /** Goes depth first. {@code open} has each row's innermost node on the way from the root. */
  private void walk(int root, int[] open, int[] heights) {
    int node = root;
    int depth = 0;
    while (true) {
      boolean isEnding = tree.isEnding(node);
      enter(node, open, isEnding ? depth - 1 : heights.length > 0 ? heights[node] : depth);
      if (firstChild[node] != NONE) {
        node = firstChild[node];
        depth++;
        continue;
      }
      for (leave(node, open); nextSibling[node] == NONE; leave(node, open)) {
        if (node == root) {
          return;
        }
        node = tree.parent(node);
        depth--;
      }
      node = nextSibling[node];
    }
  }

  private void enter(int node, int[] open, int pathLength) {
    int row = tree.row(node);
    if (row != Rows.NONE) {
      enclosing[node] = open[row];
      open[row] = node;
      nextOfRow[node] = firstOfRow[row];
      firstOfRow[row] = node;
      totals[row] += enclosing[node] == NONE ? tree.period(node) : 0;
      longestPaths[row] = Math.max(longestPaths[row], pathLength);
    }
  }

  private void leave(int node, int[] open) {
    if (tree.row(node) != Rows.NONE) {
      open[tree.row(node)] = enclosing[node];
    }
  }

  private static int[] filled(int size) {
    int[] nodes = new int[size];
    Arrays.fill(nodes, NONE);
    return nodes;
  }
}
