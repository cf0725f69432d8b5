package dev.unspool.stat;

import static dev.unspool.stat.Numerals.left;
import static dev.unspool.stat.Numerals.right;

import dev.unspool.base.Text;
import dev.unspool.linux.Child;
import dev.unspool.stat.DerivedFigures.Figure;
import java.util.List;

/** The layout for people, in perf 6.1's columns. */
public final class TableLayout extends StatLayout {
  private static final int COUNT_WIDTH = 18;
  private static final int NAME_WIDTH = 32;
  private static final int UNCOUNTED_NAME_WIDTH = 25;
  private static final int FIGURE_WIDTH = 35;
  private static final int FURTHER_FIGURE_INDENT = 49;
  private static final int INTERVALS_PER_HEADING = 25;
  private static final int PERCENT_PER_MARK = 5;
  private static final int MOST_MARKS = 60;
  private static final String CLEAR_SCREEN = "\033[H\033[2J";

  public enum Extra {
    NONE,
    /** A line for the time of each run. */
    RUN_TABLE,
    /** Each interval takes the place of the last on the screen. */
    CLEARING
  }

  private final Numerals numerals;
  private final Extra extra;
  private int unitWidth;

  public TableLayout(Aggregation aggregation, Numerals numerals, Extra extra) {
    super(aggregation);
    this.numerals = numerals;
    this.extra = extra;
  }

  private void fitUnits(List<CountRow> rows) {
    unitWidth = "msec".length();
    for (CountRow row : rows) {
      unitWidth = Math.max(unitWidth, row.series().unit().length());
    }
  }

  @Override
  String interval(List<CountRow> rows, int number, long nanos, long end) {
    fitUnits(rows);
    String places =
        switch (aggregation) {
          case GLOBAL -> "";
          case THREAD -> "             comm-pid     ";
          case CPU -> " CPU       ";
          case CORE -> " core            cpus";
          case DIE -> " die          cpus";
          case SOCKET -> " socket cpus";
          case NODE -> " node   cpus";
        };
    String heading =
        "#           time"
            + places
            + right("counts", 19)
            + " "
            + right("unit", unitWidth)
            + " events\n";
    String start =
        extra == Extra.CLEARING
            ? CLEAR_SCREEN + heading
            : number % INTERVALS_PER_HEADING == 0 ? heading : "";
    return start + super.interval(rows, number, nanos, end);
  }

  @Override
  String results(Runs runs, String subject) {
    fitUnits(runs.rows());
    int count = runs.timings().size();
    StringBuilder out = new StringBuilder("\n Performance counter stats for ");
    out.append(subject).append(count > 1 ? " (" + count + " runs):\n\n" : ":\n\n");
    String rows = super.results(runs, subject);
    out.append(rows).append(rows.isEmpty() ? "" : "\n");
    if (count > 1) {
      addTimes(runs, out);
    } else {
      addTime(runs.timings().getFirst(), out);
    }
    return out.append("\n\n").toString();
  }

  private void addTime(Timing timing, StringBuilder out) {
    out.append(seconds(timing.nanos() / 1e9, 9)).append(" seconds time elapsed");
    Child.Exit exit = timing.exit();
    if (exit != null) {
      out.append("\n\n").append(seconds(exit.userNanos() / 1e9, 9)).append(" seconds user\n");
      out.append(seconds(exit.systemNanos() / 1e9, 9)).append(" seconds sys\n");
    }
  }

  /** The error gets three digits, and the mean as many places. */
  private void addTimes(Runs runs, StringBuilder out) {
    Mean mean = runs.seconds();
    int decimals = 2 + Math.clamp((long) Math.ceil(-Math.log10(mean.error())), 0, 9);
    String result = seconds(mean.value(), decimals);
    if (extra == Extra.RUN_TABLE) {
      String indent = " ".repeat(result.length() - result.stripLeading().length());
      out.append(indent).append("# Table of individual measurements:\n");
      for (Timing timing : runs.timings()) {
        double time = timing.nanos() / 1e9;
        double distance = Math.abs(time - mean.value());
        out.append(seconds(time, decimals)).append(time < mean.value() ? " (-" : " (+");
        out.append(numerals.fixed(distance, decimals)).append(") ");
        out.repeat('#', 1 + (int) Math.min(MOST_MARKS, 100 * distance / time / PERCENT_PER_MARK))
            .append('\n');
      }
      out.append('\n').append(indent).append("# Final result:\n");
    }
    out.append(result).append(" +- ").append(numerals.fixed(mean.error(), decimals));
    out.append(" seconds time elapsed").append(spread(mean.percentError()));
  }

  private String seconds(double seconds, int decimals) {
    return " " + right(numerals.fixed(seconds, decimals), 17);
  }

  private String spread(double percent) {
    return percent == 0 ? "" : "  ( +-" + right(numerals.fixed(percent, 2), 6) + "% )";
  }

  @Override
  void addRow(
      CountRow row, List<Figure> figures, String time, boolean isRepeated, StringBuilder out) {
    CounterSeries series = row.series();
    String start = (time.isEmpty() ? "" : time + " ") + place(row);
    String value = row.isCounted() ? numerals.grouped(row.value(), row.decimals()) : row.absence();
    out.append(start).append(right(value, COUNT_WIDTH)).append(' ');
    out.append(left(series.unit(), unitWidth)).append(' ');
    out.append(
        left(Text.printable(series.name()), row.isCounted() ? NAME_WIDTH : UNCOUNTED_NAME_WIDTH));
    out.append(series.cgroup().isEmpty() ? "" : " " + Text.printable(series.cgroup()));
    out.repeat(' ', figures.isEmpty() ? FIGURE_WIDTH : 0);
    for (int i = 0; i < figures.size(); i++) {
      Figure figure = figures.get(i);
      out.append(i == 0 ? "" : "\n" + start + " ".repeat(FURTHER_FIGURE_INDENT));
      String number = numerals.fixed(figure.value(), figure.decimals());
      String text =
          " # " + right(number, 5 + figure.decimals()) + figure.suffix() + " " + figure.unit();
      out.append(left(text, FIGURE_WIDTH));
    }
    out.append(spread(row.spread()));
    Count count = row.countOrNone();
    if (count.running() != count.enabled()) {
      out.append("  (").append(numerals.fixed(count.percentRunning(), 2)).append("%)");
    }
    out.append('\n');
  }

  /** perf pads the last number of a place, and not the whole. */
  private String place(CountRow row) {
    String place = row.place();
    int last = place.length();
    while (last > 0 && Character.isDigit(place.charAt(last - 1))) {
      last--;
    }
    String head = Text.printable(place.substring(0, last));
    String number = place.substring(last);
    String cpus = " " + right(Integer.toString(row.cpus()), 4) + " ";
    return switch (aggregation) {
      case GLOBAL -> "";
      case THREAD -> right(head, 17) + left(number, 8) + " ";
      case CPU -> head + left(number, 7) + " ";
      case CORE, DIE -> head + left(number, 8) + cpus;
      case SOCKET, NODE -> head + left(number, 5) + cpus;
    };
  }
}
