package dev.unspool.view.report;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Lazy;
import dev.unspool.profile.CallTree;
import dev.unspool.profile.Costs;

/** What one event weighs in the rows of a table, and in all. */
final class EventWeights {
  final CallTree tree;
  long totalPeriod;
  long totalCount;

  private final LongArrayList kernelPeriods = new LongArrayList();
  private final Lazy<Costs> costs;

  EventWeights(CallTree tree) {
    this.tree = tree;
    costs = new Lazy<>(tree::sum);
  }

  void addKernel(int row, long period) {
    kernelPeriods.resize(Math.max(kernelPeriods.size(), row + 1));
    kernelPeriods.buffer[row] += period;
  }

  /** Asking for them ends the adding. */
  Costs costs() {
    return costs.get();
  }

  long weight(Column column, int row) {
    long inKernel = row < kernelPeriods.size() ? kernelPeriods.get(row) : 0;
    return switch (column) {
      case OVERHEAD, PERIOD -> costs().self(row).period();
      case OVERHEAD_SYS -> inKernel;
      case OVERHEAD_US -> costs().self(row).period() - inKernel;
      case OVERHEAD_CHILDREN -> costs().total(row).period();
      case SAMPLE -> costs().self(row).samples();
      default -> throw new IllegalArgumentException(column + " is no weight");
    };
  }
}
