package dev.unspool.view.report;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Lazy;
import dev.unspool.profile.CallTree;
import dev.unspool.profile.Costs;
import dev.unspool.view.report.Report.Flag;
import java.util.function.IntBinaryOperator;

/** What one metric weighs in the rows of a table, and in all. */
final class MetricWeights {
  final CallTree tree;
  long totalPeriod;
  long totalCount;

  private final LongArrayList kernelPeriods = new LongArrayList();
  private final Lazy<Costs> costs;
  private final Plan plan;

  /** The same calls weighed by their {@link Latency}, if a column shows that. */
  private final CallTree latencyTree;

  private final Lazy<Costs> latencies;
  private long totalLatency;

  MetricWeights(Plan plan, Rows rows) {
    this.plan = plan;
    IntBinaryOperator rowOf =
        (group, site) -> plan.withChildren ? rows.of(group, site, 0) : Rows.NONE;
    tree = new CallTree(plan.profile, plan.sites::of, rowOf);
    latencyTree = new CallTree(plan.profile, plan.sites::of, rowOf);
    costs = new Lazy<>(tree::sum);
    latencies = new Lazy<>(latencyTree::sum);
  }

  /** Adds the samples of an entry of the profile, as {@link CallTree#add} does. */
  void add(int group, int top, int stack, int row, int entry) {
    tree.add(group, top, stack, row, entry);
    if (plan.withLatency) {
      latencyTree.addWeight(group, top, stack, row, latencyOf(entry));
    }
  }

  /** Goes with {@link #addToTotals}. */
  void addToLatency(int row, int entry) {
    if (plan.withLatency && isInTotal(row)) {
      totalLatency += latencyOf(entry);
    }
  }

  private long latencyOf(int entry) {
    int parallelism = Latency.parallelismOf(plan.profile.labels(entry));
    long period = plan.profile.period(entry);
    return period / parallelism + (period % parallelism == 0 ? 0 : 1);
  }

  private boolean isInTotal(int row) {
    return row != Rows.NONE || !plan.options.has(Flag.RELATIVE);
  }

  /** What the shares in a column are of. */
  long total(SortKey sortKey) {
    return sortKey.isLatency() ? totalLatency : totalPeriod;
  }

  /** For samples at a site, whose {@code row} is {@link Rows#NONE} if they are filtered out. */
  void addToTotals(int site, int row, long period, long count) {
    if (isInTotal(row)) {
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
      case LATENCY -> latencies.get().self(row).period();
      case LATENCY_CHILDREN -> latencies.get().total(row).period();
      case SAMPLE -> costs().self(row).samples();
      default -> throw new IllegalArgumentException(sortKey + " is no weight");
    };
  }
}
