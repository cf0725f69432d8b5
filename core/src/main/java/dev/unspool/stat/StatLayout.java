package dev.unspool.stat;

import dev.unspool.stat.DerivedFigures.Figure;
import java.util.List;

/** One of perf's three ways to print counts. */
public abstract sealed class StatLayout permits TableLayout, CsvLayout, JsonLayout {
  final Aggregation aggregation;

  StatLayout(Aggregation aggregation) {
    this.aggregation = aggregation;
  }

  /** The counts of the interval with this number, which lasted so long and ended at that time. */
  String interval(List<CountRow> rows, int number, long nanos, long end) {
    return lines(rows, nanos / 1e9, Numerals.right(Numerals.PLAIN.fixed(end / 1e9, 9), 16), false);
  }

  /** {@code subject} says what was counted. */
  String results(Runs runs, String subject) {
    return lines(runs.rows(), runs.seconds().value(), resultsTime(), runs.timings().size() > 1);
  }

  /** What the final results have in the column of an interval's time, or "" for no such column. */
  String resultsTime() {
    return "";
  }

  private String lines(List<CountRow> rows, double seconds, String time, boolean isRepeated) {
    StringBuilder out = new StringBuilder();
    DerivedFigures figures = new DerivedFigures(rows, seconds);
    for (CountRow row : rows) {
      addRow(row, figures.of(row), time, isRepeated, out);
    }
    return out.toString();
  }

  abstract void addRow(
      CountRow row, List<Figure> figures, String time, boolean isRepeated, StringBuilder out);
}
