package dev.unspool.stat;

import dev.unspool.base.Text;
import dev.unspool.stat.DerivedFigures.Figure;
import java.util.ArrayList;
import java.util.List;

/** {@code stat -x}: a line of fields for each count, whatever the locale. */
public final class CsvLayout extends StatLayout {
  private final String separator;
  private final boolean marksSummary;

  /** With {@code marksSummary}, the final results say "summary" where intervals have their time. */
  public CsvLayout(Aggregation aggregation, String separator, boolean marksSummary) {
    super(aggregation);
    this.separator = separator;
    this.marksSummary = marksSummary;
  }

  @Override
  String resultsTime() {
    return marksSummary ? Numerals.right("summary", 16) : "";
  }

  @Override
  void addRow(
      CountRow row, List<Figure> figures, String time, boolean isRepeated, StringBuilder out) {
    Numerals numerals = Numerals.PLAIN;
    List<String> fields = new ArrayList<>();
    if (!time.isEmpty()) {
      fields.add(time);
    }
    if (aggregation != Aggregation.GLOBAL) {
      // A thread can call itself anything.
      fields.add(Text.printable(row.place()).replace(separator, "_"));
    }
    if (aggregation.joinsCpus()) {
      fields.add(Integer.toString(row.cpus()));
    }
    String start = fields.isEmpty() ? "" : String.join(separator, fields) + separator;
    fields.add(row.isCounted() ? numerals.fixed(row.value(), row.decimals()) : row.absence());
    fields.addAll(List.of(row.series().unit(), row.series().name()));
    if (!row.series().cgroup().isEmpty()) {
      fields.add(row.series().cgroup());
    }
    if (isRepeated) {
      fields.add(numerals.fixed(row.spread(), 2) + "%");
    }
    fields.add(Long.toString(row.countOrNone().running()));
    fields.add(numerals.fixed(row.countOrNone().percentRunning(), 2));
    out.append(String.join(separator, fields)).append(separator);
    out.append(figures.isEmpty() ? separator + "\n" : "");
    for (int i = 0; i < figures.size(); i++) {
      Figure figure = figures.get(i);
      out.append(i == 0 ? "" : start + separator.repeat(4));
      out.append(numerals.fixed(figure.value(), figure.decimals()));
      out.append(separator).append(figure.unit()).append('\n');
    }
  }
}
