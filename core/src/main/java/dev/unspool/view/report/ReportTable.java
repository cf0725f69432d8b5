package dev.unspool.view.report;

import dev.unspool.analysis.BranchLog;
import dev.unspool.process.Task;
import dev.unspool.profile.Metric;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rows of one {@link Subject}, with their weights. */
final class ReportTable {
  final RowSource source;

  private final Plan plan;
  private final Rows rows;
  private final List<MetricWeights> tallies = new ArrayList<>();
  private final Map<Column, String[]> cells = new HashMap<>();

  ReportTable(Plan plan, Subject subject, BranchLog log) {
    this.plan = plan;
    rows = new Rows(plan.sites);
    for (int part = 0; part < subject.parts().size(); part++) {
      tallies.add(new MetricWeights(plan, rows));
    }
    source =
        switch (plan.options.mode()) {
          case SAMPLES -> new LeafRows(plan, rows, tallies.getFirst());
          case BRANCHES -> new BranchRows(plan, rows, log);
          case BRANCH_HISTORY -> new HistoryRows(plan, rows, tallies.getFirst(), log);
        };
    for (int part = 0; part < tallies.size(); part++) {
      for (Metric metric : subject.parts().get(part)) {
        for (int entry : plan.profile.rowsOf(metric)) {
          source.add(
              entry, plan.threads.groupOf(plan.profile.labelsNumber(entry)), tallies.get(part));
        }
      }
    }
  }

  int size() {
    return rows.size();
  }

  /** One of the row's threads. */
  Task task(int row) {
    return plan.threads.task(rows.group(row));
  }

  /** One for each part of the subject. */
  List<MetricWeights> tallies() {
    return tallies;
  }

  /** Each row's text in a column that is no weight. */
  String[] cells(Column column) {
    String[] texts = cells.get(column);
    if (texts == null) {
      texts = new String[size()];
      for (int row = 0; row < texts.length; row++) {
        texts[row] =
            column.kind == SortKey.Kind.LABEL
                ? plan.threads.cell(column, rows.group(row))
                : source.cell(column.key, row);
      }
      cells.put(column, texts);
    }
    return texts;
  }

  /** What the row's graph adds up to: its weight in the first part, with callees if they count. */
  long weight(int row) {
    return tallies.getFirst().costs().total(row).period();
  }
}
