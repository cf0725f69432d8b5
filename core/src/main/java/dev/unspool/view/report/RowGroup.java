package dev.unspool.view.report;

import dev.unspool.view.Shares;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A line of {@code --hierarchy}: the rows of a table that agree in its first few keys. At the last
 * key each is one row.
 */
final class RowGroup {
  /** The index of its key. */
  final int level;

  final List<Integer> rows = new ArrayList<>();
  private final ReportTable table;
  private final Plan plan;

  private RowGroup(ReportTable table, Plan plan, int level) {
    this.table = table;
    this.plan = plan;
    this.level = level;
  }

  /** The groups by the first key, in order. */
  static List<RowGroup> of(ReportTable table, Plan plan) {
    RowGroup all = new RowGroup(table, plan, -1);
    all.rows.addAll(RowOrder.of(table, plan, 0));
    return all.parts();
  }

  Column column() {
    return plan.keys.get(level);
  }

  boolean isRow() {
    return level == plan.keys.size() - 1;
  }

  long weight(MetricWeights tally, SortKey key) {
    long sum = 0;
    for (int row : rows) {
      sum += tally.weight(key, row);
    }
    return sum;
  }

  /** Those that reach the limit. Times keep their order, and the rest go by weight. */
  List<RowGroup> parts() {
    if (isRow()) {
      return List.of();
    }
    Map<Object, RowGroup> parts = new LinkedHashMap<>();
    String[] cells = table.cells(plan.keys.get(level + 1));
    for (int row : rows) {
      Object key = level + 2 == plan.keys.size() ? row : cells[row];
      parts.computeIfAbsent(key, _ -> new RowGroup(table, plan, level + 1)).rows.add(row);
    }
    MetricWeights first = table.tallies().getFirst();
    Map<RowGroup, Long> weights = new HashMap<>();
    List<RowGroup> shown = new ArrayList<>();
    for (RowGroup part : parts.values()) {
      long weight = part.weight(first, SortKey.OVERHEAD);
      if (Shares.percent(weight, first.totalPeriod) >= plan.options.percentLimit()) {
        weights.put(
            part, plan.options.latency().isFirst() ? part.weight(first, SortKey.LATENCY) : weight);
        shown.add(part);
      }
    }
    shown.sort(
        plan.keys.get(level + 1).key == SortKey.TIME
            ? Comparator.comparing(
                part -> cells[part.rows.getFirst()],
                Comparator.comparingInt(String::length).thenComparing(String::compareTo))
            : Comparator.<RowGroup, Long>comparing(weights::get).reversed());
    return shown;
  }
}
