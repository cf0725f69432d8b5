package dev.unspool.view.report;

import dev.unspool.profile.CallTree;
import dev.unspool.view.Shares;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Orders a table's rows: weights from the greatest down, and texts from the least up. */
final class RowOrder implements Comparator<Integer> {
  /** One step of the comparison, with a value for each row in one of the two arrays. */
  private static final class Criterion {
    final long[] weights;
    final String[] texts;

    Criterion(long[] weights, String[] texts) {
      this.weights = weights;
      this.texts = texts;
    }
  }

  private final List<Criterion> criteria = new ArrayList<>();

  private RowOrder(ReportTable table, Plan plan) {
    for (Column column : plan.order) {
      if (column.key == SortKey.SYMBOL_SIZE) {
        addSizes(table);
      } else if (column.key == SortKey.CYCLES) {
        addCycles(table);
      } else if (!column.isWeight()) {
        if (column.key == SortKey.TIME) {
          addLengths(table, column);
        }
        criteria.add(new Criterion(new long[0], table.cells(column)));
      } else {
        addWeights(table, column);
      }
      if (column.key == SortKey.OVERHEAD_CHILDREN && plan.withGraphs) {
        addPathLengths(table, plan.startsAtCallers);
      }
    }
  }

  /** The rows that reach the limit, in order. */
  static List<Integer> of(ReportTable table, Plan plan) {
    return of(table, plan, plan.options.percentLimit());
  }

  static List<Integer> of(ReportTable table, Plan plan, double percentLimit) {
    long total = table.tallies().getFirst().totalPeriod;
    List<Integer> rows = new ArrayList<>();
    for (int row = 0; row < table.size(); row++) {
      if (Shares.percent(table.weight(row), total) >= percentLimit) {
        rows.add(row);
      }
    }
    rows.sort(new RowOrder(table, plan));
    return rows;
  }

  private void addWeights(ReportTable table, Column column) {
    for (MetricWeights tally : table.tallies()) {
      long[] weights = addCriterion(table);
      for (int row = 0; row < weights.length; row++) {
        weights[row] = tally.weight(column.key, row);
      }
    }
  }

  /**
   * By the longest path of each row's graph. This puts a caller before a callee of the same weight.
   */
  private void addPathLengths(ReportTable table, boolean startsAtCallers) {
    CallTree tree = table.tallies().getFirst().tree;
    int[] depths = new int[tree.size()];
    int[] heights = new int[tree.size()];
    for (int node = 0, last = tree.size() - 1; node < tree.size(); node++, last--) {
      depths[node] = tree.parent(node) == CallTree.NONE ? 0 : depths[tree.parent(node)] + 1;
      if (tree.parent(last) != CallTree.NONE) {
        heights[tree.parent(last)] = Math.max(heights[tree.parent(last)], heights[last] + 1);
      }
    }
    long[] longest = addCriterion(table);
    for (int node = 0; node < tree.size(); node++) {
      int row = tree.key(node);
      if (row != CallTree.NONE) {
        int length =
            tree.isEnding(node) ? depths[node] - 1 : (startsAtCallers ? heights : depths)[node];
        longest[row] = Math.max(longest[row], length);
      }
    }
    for (int row = 0; !startsAtCallers && row < longest.length; row++) {
      longest[row] = -longest[row];
    }
  }

  private void addSizes(ReportTable table) {
    long[] weights = addCriterion(table);
    for (int row = 0; row < weights.length; row++) {
      weights[row] = -table.source.site(SortKey.SYMBOL_SIZE, row).size();
    }
  }

  /** So that numbers are in their order, though they are compared as texts. */
  private void addLengths(ReportTable table, Column column) {
    long[] weights = addCriterion(table);
    for (int row = 0; row < weights.length; row++) {
      weights[row] = -table.cells(column)[row].length();
    }
  }

  private void addCycles(ReportTable table) {
    long[] weights = addCriterion(table);
    String[] cells = table.cells(new Column(SortKey.CYCLES));
    for (int row = 0; row < weights.length; row++) {
      weights[row] = cells[row].equals("-") ? 0 : -Long.parseLong(cells[row]);
    }
  }

  private long[] addCriterion(ReportTable table) {
    criteria.add(new Criterion(new long[table.size()], new String[0]));
    return criteria.getLast().weights;
  }

  @Override
  public int compare(Integer one, Integer other) {
    int order = 0;
    for (int i = 0; order == 0 && i < criteria.size(); i++) {
      Criterion by = criteria.get(i);
      order =
          by.texts.length > 0
              ? by.texts[one].compareTo(by.texts[other])
              : Long.compare(by.weights[other], by.weights[one]);
    }
    return order;
  }
}
