package dev.unspool.view.report;

import com.carrotsearch.hppc.LongArrayList;

/** What one event weighs in the rows of a table, and in all. */
final class Tally {
  final CallTree tree;
  long totalPeriod;
  long totalCount;

  private final LongArrayList periods = new LongArrayList();
  private final LongArrayList kernelPeriods = new LongArrayList();
  private final LongArrayList counts = new LongArrayList();
  private final LongArrayList withCallees = new LongArrayList();

  Tally(CallTree tree) {
    this.tree = tree;
  }

  void addSelf(int row, long period, long count, boolean isKernel) {
    add(periods, row, period);
    add(counts, row, count);
    add(kernelPeriods, row, isKernel ? period : 0);
  }

  /** Ends the adding, once the table has all of its rows. */
  Occurrences finish(int rowCount, boolean startsAtCallers) {
    tree.sum();
    Occurrences occurrences = new Occurrences(tree, rowCount, startsAtCallers);
    for (int row = 0; row < rowCount; row++) {
      addSelf(row, 0, 0, false);
      withCallees.add(occurrences.total(row));
    }
    return occurrences;
  }

  long weight(Column column, int row) {
    return switch (column) {
      case OVERHEAD, PERIOD -> periods.get(row);
      case OVERHEAD_SYS -> kernelPeriods.get(row);
      case OVERHEAD_US -> periods.get(row) - kernelPeriods.get(row);
      case OVERHEAD_CHILDREN -> withCallees.get(row);
      case SAMPLE -> counts.get(row);
      default -> throw new IllegalArgumentException(column + " is no weight");
    };
  }

  private static void add(LongArrayList sums, int row, long value) {
    if (row >= sums.size()) {
      sums.resize(row + 1);
    }
    sums.buffer[row] += value;
  }
}
