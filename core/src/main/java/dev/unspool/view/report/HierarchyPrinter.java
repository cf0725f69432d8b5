package dev.unspool.view.report;

import dev.unspool.view.Output;
import dev.unspool.view.Shares;
import java.util.Objects;

/** Prints a table as {@code --hierarchy} does: each key within the one before it. */
final class HierarchyPrinter {
  private static final int INDENT = 3;
  private static final int SHARE_WIDTH = 8;
  private static final int COUNT_WIDTH = 12;

  private final Output out;
  private final Shares shares;
  private final ReportTable table;
  private final Plan plan;
  private final GraphPrinter graphs;
  private final String gap;

  HierarchyPrinter(Output out, ReportTable table, Plan plan) {
    this.out = out;
    this.table = table;
    this.plan = plan;
    shares = new Shares(out, plan.options.has(Report.Flag.COLOUR));
    graphs = new GraphPrinter(out, plan, table.tallies().getFirst().totalPeriod);
    gap = Objects.requireNonNullElse(plan.options.layout().separator(), "  ");
  }

  void print() {
    if (!plan.options.has(Report.Flag.QUIET)) {
      printHeadings();
    }
    RowGroup.of(table, plan).forEach(this::print);
  }

  private static int widthOf(Column column) {
    return column.kind == SortKey.Kind.SHARE ? SHARE_WIDTH : COUNT_WIDTH;
  }

  private void printHeadings() {
    StringBuilder dots = new StringBuilder("# ");
    int margin = INDENT * (plan.keys.size() - 1);
    out.text("# ");
    for (Column column : plan.weights) {
      int width = margin + widthOf(column) * table.tallies().size();
      out.text(plan.heading(column), width).text(gap);
      dots.repeat('.', width).append(gap);
      margin = 0;
    }
    String keys = plan.keyHeadings();
    out.name(keys).put('\n').line(dots.repeat('.', keys.length()).toString()).line("#");
  }

  private void print(RowGroup group) {
    out.spaces(2 + INDENT * group.level);
    for (Column column : plan.weights) {
      for (MetricWeights tally : table.tallies()) {
        long weight = group.weight(tally, column.key);
        if (column.kind == SortKey.Kind.SHARE) {
          shares.print(weight, tally.total(column.key), SHARE_WIDTH);
        } else {
          out.unsigned(weight, COUNT_WIDTH);
        }
      }
      out.text(gap);
    }
    int row = group.rows.getFirst();
    out.spaces(INDENT * (plan.keys.size() - 1));
    out.name(table.cells(group.column())[row].strip()).put('\n').spill();
    if (group.isRow() && plan.withGraphs) {
      graphs.print(table.source.graph(row), table.weight(row));
    }
    group.parts().forEach(this::print);
  }
}
