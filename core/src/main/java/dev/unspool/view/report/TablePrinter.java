package dev.unspool.view.report;

import dev.unspool.base.Text;
import dev.unspool.view.Output;
import dev.unspool.view.Shares;
import dev.unspool.view.report.Report.Flag;
import java.util.List;

/** Prints a table's headings and rows. */
final class TablePrinter {
  private static final int SHARE_WIDTH = 8;
  private static final int COUNT_WIDTH = 12;
  private static final int LEAST_SYMBOL_WIDTH = 28;

  private final Output out;
  private final Shares shares;
  private final ReportTable table;
  private final Plan plan;
  private final Layout layout;
  private final List<Column> columns;
  private final String gap;
  private final int[] widths;

  TablePrinter(Output out, ReportTable table, Plan plan) {
    this.out = out;
    this.table = table;
    this.plan = plan;
    layout = plan.options.layout();
    shares = new Shares(out, plan.options.has(Flag.COLOUR));
    columns = plan.shown;
    gap = layout.separator() == null ? "  " : layout.separator();
    widths = new int[columns.size()];
    for (int i = 0; i < widths.length; i++) {
      widths[i] = widthOf(i);
    }
    fitToScreen();
  }

  void print() {
    if (!plan.options.has(Flag.QUIET)) {
      printHeadings();
    }
    GraphPrinter graphs = new GraphPrinter(out, plan, table.tallies().getFirst().totalPeriod);
    for (int row : RowOrder.of(table, plan)) {
      printRow(row);
      if (plan.withGraphs) {
        graphs.print(table.source.graph(row), table.weight(row));
      }
    }
  }

  private boolean isFixed(int index) {
    return index < layout.widths().size() && layout.widths().get(index) > 0;
  }

  private int widthOf(int index) {
    Column column = columns.get(index);
    if (column.isWeight()) {
      int usual = column.kind == SortKey.Kind.SHARE ? SHARE_WIDTH : COUNT_WIDTH;
      usual -= column.key == SortKey.LATENCY_CHILDREN ? 1 : 0; // as in perf
      int each = isFixed(index) ? layout.widths().get(index) : usual;
      return Math.max(each * table.tallies().size(), plan.heading(column).length());
    } else if (isFixed(index)) {
      return layout.widths().get(index);
    }
    int width = column.heading.length();
    for (String cell : table.cells(column)) {
      width = Math.max(width, Text.encode(out.shown(cell)).length);
    }
    return width;
  }

  /** Takes what the line has too much from the columns of symbols, always from the widest. */
  private void fitToScreen() {
    int excess = -layout.screenWidth();
    for (int width : widths) {
      excess += gap.length() + width;
    }
    for (; layout.screenWidth() > 0 && excess > 0; excess--) {
      int widest = -1;
      for (int i = 0; i < widths.length; i++) {
        boolean canShrink =
            columns.get(i).isSymbol() && !isFixed(i) && widths[i] > LEAST_SYMBOL_WIDTH;
        widest = canShrink && (widest < 0 || widths[i] > widths[widest]) ? i : widest;
      }
      if (widest < 0) {
        return;
      }
      widths[widest]--;
    }
  }

  private void printHeadings() {
    for (int i = 0; i < widths.length; i++) {
      Column column = columns.get(i);
      String heading = plan.heading(column);
      out.text(i == 0 ? "# " : gap);
      out.text(cut(heading, widths[i]), column.isWeight() ? widths[i] : -widths[i]);
    }
    out.put('\n');
    if (layout.separator() == null) {
      for (int i = 0; i < widths.length; i++) {
        out.text(i == 0 ? "# " : gap).repeat('.', widths[i]);
      }
      out.text("\n#\n");
    }
  }

  private void printRow(int row) {
    for (int i = 0; i < widths.length; i++) {
      if (i > 0 || layout.separator() == null) {
        out.text(gap);
      }
      int length = columns.get(i).isWeight() ? printWeights(i, row) : printText(i, row);
      if (i < widths.length - 1) {
        out.spaces(widths[i] - length);
      }
    }
    out.put('\n').spill();
  }

  /** Gives the number of columns that it took. */
  private int printWeights(int index, int row) {
    Column column = columns.get(index);
    int width = layout.separator() == null ? widths[index] / table.tallies().size() - 1 : 0;
    int length = 0;
    for (MetricWeights tally : table.tallies()) {
      long weight = tally.weight(column.key, row);
      int start = out.put(' ').mark();
      length +=
          column.kind == SortKey.Kind.SHARE
              ? 1 + shares.print(weight, tally.total(column.key), width)
              : 1 + out.unsigned(weight, width).mark() - start;
    }
    return length;
  }

  /** Gives the number of columns that it took. */
  private int printText(int index, int row) {
    Column column = columns.get(index);
    int width = widths[index];
    String text = table.cells(column)[row];
    if (column.isSymbol() && text.length() > width && !isFixed(index)) {
      text = plan.spelling.symbol(table.source.site(column.key, row), width);
    }
    if (layout.separator() != null && !gap.isEmpty()) {
      text = text.replace(gap, "."); // or a reader would split the cell
    }
    text = out.shown(isFixed(index) ? cut(text, width) : text);
    int padding =
        switch (column.key) {
          case SYMBOL, SYMOFF, SRCLINE, SRCFILE, TRACE, FIELD, WAKER_STACK -> 0;
          case SYMBOL_SIZE, CPU -> width;
          default -> -width;
        };
    int start = out.mark();
    return out.text(text, padding).mark() - start;
  }

  private static String cut(String text, int width) {
    return text.length() <= width ? text : text.substring(0, width);
  }
}
