package dev.unspool.stat;

import dev.unspool.base.Json;
import dev.unspool.base.Text;
import dev.unspool.stat.DerivedFigures.Figure;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** {@code stat -j}: an object on a line for each count, spaced as perf's, which scripts match. */
public final class JsonLayout extends StatLayout {
  private static final Figure NO_FIGURE = new Figure(0, 0, "", "");

  public JsonLayout(Aggregation aggregation) {
    super(aggregation);
  }

  @Override
  void addRow(
      CountRow row, List<Figure> figures, String time, boolean isRepeated, StringBuilder out) {
    Numerals numerals = Numerals.PLAIN;
    List<String> members = new ArrayList<>();
    if (!time.isEmpty()) {
      members.add(member("interval", time.strip()));
    }
    if (aggregation != Aggregation.GLOBAL) {
      String place =
          aggregation == Aggregation.CPU ? row.place().substring("CPU".length()) : row.place();
      members.add(text(aggregation.name().toLowerCase(Locale.ROOT), place));
    }
    if (aggregation.joinsCpus()) {
      members.add(member("aggregate-number", Integer.toString(row.cpus())));
    }
    String value = row.isCounted() ? numerals.fixed(row.value(), 6) : row.absence();
    List<String> start = List.copyOf(members);
    members.add(member("counter-value", '"' + value + '"'));
    members.add(text("unit", row.series().unit()));
    members.add(text("event", row.series().name()));
    if (!row.series().cgroup().isEmpty()) {
      members.add(text("cgroup", row.series().cgroup()));
    }
    if (isRepeated) {
      members.add(member("variance", numerals.fixed(row.spread(), 2)));
    }
    members.add(member("event-runtime", Long.toString(row.countOrNone().running())));
    members.add(member("pcnt-running", numerals.fixed(row.countOrNone().percentRunning(), 2)));
    for (Figure figure : figures.isEmpty() ? List.of(NO_FIGURE) : figures) {
      members.add(member("metric-value", numerals.fixed(figure.value(), 6)));
      members.add(text("metric-unit", figure.unit()));
      out.append('{').append(String.join(", ", members)).append("}\n");
      members = new ArrayList<>(start);
    }
  }

  private static String text(String name, String value) {
    ByteArrayOutputStream quoted = new ByteArrayOutputStream();
    new Json(quoted).value(value).finish();
    return member(name, Text.decode(quoted.toByteArray()).strip());
  }

  private static String member(String name, String value) {
    return "\"" + name + "\" : " + value;
  }
}
