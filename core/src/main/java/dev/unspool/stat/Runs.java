package dev.unspool.stat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The results of one run or more. */
final class Runs {
  /** A run in which a counter never ran says nothing of its value. */
  private static final class Line {
    final Mean value = new Mean();
    CountRow last;
    Count times = Count.NONE;

    Line(CountRow first) {
      last = first;
    }
  }

  private final Map<String, Line> lines = new LinkedHashMap<>();
  private final List<Timing> timings = new ArrayList<>();
  private final Mean seconds = new Mean();

  void add(List<CountRow> rows, Timing timing) {
    timings.add(timing);
    seconds.add(timing.nanos() / 1e9);
    for (CountRow row : rows) {
      Line line =
          lines.computeIfAbsent(row.series().number() + " " + row.place(), _ -> new Line(row));
      line.last = row;
      line.times = line.times.plus(row.countOrNone());
      if (row.isCounted()) {
        line.value.add(row.value());
      }
    }
  }

  List<Timing> timings() {
    return timings;
  }

  Mean seconds() {
    return seconds;
  }

  /** Each has the means of all runs. */
  List<CountRow> rows() {
    List<CountRow> rows = new ArrayList<>();
    for (Line line : lines.values()) {
      long enabled = Math.ceilDiv(line.times.enabled(), timings.size());
      long running = Math.ceilDiv(line.times.running(), timings.size());
      Count mean =
          line.last.count() == null ? null : new Count(line.value.value(), enabled, running);
      rows.add(
          new CountRow(
              line.last.series(),
              line.last.place(),
              line.last.cpus(),
              mean,
              line.value.percentError()));
    }
    return rows;
  }
}
