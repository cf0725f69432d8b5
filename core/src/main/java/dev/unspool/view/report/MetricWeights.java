package dev.unspool.view.report;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Lazy;
import dev.unspool.profile.CallTree;
import dev.unspool.profile.Costs;
import dev.unspool.view.report.Report.Flag;

/** What one metric weighs in the rows of a table, and in all. */
final class MetricWeights {
  final CallTree tree;
  long totalPeriod;
  long totalCount;

  private final LongArrayList kernelPeriods = new LongArrayList();
  private final Lazy<Costs> costs;
  private final Plan plan;

  MetricWeights(Plan plan, Rows rows) {
    this.plan = plan;
    tree =
        new CallTree(
            plan.profile,
            plan.sites::of,
            (group, site) -> plan.withChildren ? rows.of(group, site, 0) : Rows.NONE);
    costs = new Lazy<>(tree::sum);
  }

  /** For samples at a site, whose {@code row} is {@link Rows#NONE} if they are filtered out. */
  void addToTotals(int site, int row, long period, long count) {
    if (row != Rows.NONE || !plan.options.has(Flag.RELATIVE)) {
      totalPeriod += period;
      totalCount += count;
    }
    if (row != Rows.NONE && plan.sites.get(site).isKernel()) {
      kernelPeriods.resize(Math.max(kernelPeriods.size(), row + 1));
      kernelPeriods.buffer[row] += period;
    }
  }

  /** Asking for them ends the adding. */
  Costs costs() {
    return costs.get();
  }

  long weight(SortKey sortKey, int row) {
    long inKernel = row < kernelPeriods.size() ? kernelPeriods.get(row) : 0;
    return switch (sortKey) {
      case OVERHEAD, PERIOD -> costs().self(row).period();
      case OVERHEAD_SYS -> inKernel;
      case OVERHEAD_US -> costs().self(row).period() - inKernel;
      case OVERHEAD_CHILDREN -> costs().total(row).period();
      case SAMPLE -> costs().self(row).samples();
      default -> throw new IllegalArgumentException(sortKey + " is no weight");
    };
  }
}
