package dev.unspool.cli.command;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.Filters;
import dev.unspool.cli.reading.HeaderOptions;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Pager;
import dev.unspool.view.report.ColumnChoice;
import dev.unspool.view.report.EventChoice;
import dev.unspool.view.report.EventChoice.Grouping;
import dev.unspool.view.report.GraphStyle;
import dev.unspool.view.report.Latency;
import dev.unspool.view.report.Layout;
import dev.unspool.view.report.Mode;
import dev.unspool.view.report.Report;
import dev.unspool.view.report.Report.Flag;
import dev.unspool.view.report.RowFilter;
import dev.unspool.view.report.SortKey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The options that say what a report shows, and how. */
final class ReportOptions {
  private static final int MAX_COLUMN_WIDTH = 10_000;

  static final Option SORT =
      Option.valued(
          's',
          "sort",
          "KEYS",
          """
          what makes a row (comm,dso,symbol); +KEYS adds to that:
          comm pid tid tgid cpu host dso symbol symoff symbol_size
          srcline srcfile overhead overhead_children overhead_sys
          overhead_us sample period; of a branch: symbol_from symbol_to
          dso_from dso_to srcline_from srcline_to addr_from addr_to
          mispredict cycles in_tx abort; of a wait: wait_state waker
          waker_stack; latency latency_children parallelism (after
          `record --latency`); time, trace, or a tracepoint's
          field, as in next_comm or sched_switch.prev_state\
          """);
  static final Option FIELDS =
      Option.valued('F', "fields", "KEYS", "exactly these columns; +KEYS adds them");
  private static final Option CHILDREN =
      Option.flag(LONG_ONLY, "children", "count samples for callers too (on; --no-children)");
  private static final Option CALL_GRAPH =
      Option.maybeValued(
          'g',
          "call-graph",
          "STYLE",
          """
          graph|fractal|flat|folded|none, THRESHOLD (0.5), LIMIT,
          caller|callee, function|address|srcline,
          percent|period|count\
          """);
  private static final Option INVERTED = Option.flag('G', "inverted", "the same as -g caller");
  static final Option SHOW_CUTS =
      Option.flag(LONG_ONLY, "show-cuts", "put stacks that are cut under a [cut: reason] root");
  private static final Option SHOW_SAMPLES =
      Option.flag('n', "show-nr-samples", "add a column with the number of samples");
  private static final Option SHOW_PERIOD =
      Option.flag(LONG_ONLY, "show-total-period", "add a column with the sum of the periods");
  private static final Option SHOW_MODES =
      Option.flag(LONG_ONLY, "show-cpu-utilization", "add columns for kernel and user mode");
  static final Option LATENCY =
      Option.flag(LONG_ONLY, "latency", "sort by the share of the wall time, not of the CPU time");
  static final Option PARALLELISM =
      Option.valued(
          LONG_ONLY, "parallelism", "LIST", "only while so many threads ran, as in 1 or 4-8");
  private static final Option GROUP =
      Option.flag(LONG_ONLY, "group", "events side by side (on for groups; --no-group)");
  private static final Option MERGE =
      Option.flag(LONG_ONLY, "merge-events", "add up events of one unit, as on- and off-CPU time");
  private static final Option SYMBOLS =
      Option.valued('S', "symbols", "LIST", "only these functions");
  private static final Option SYMBOL_FILTER =
      Option.valued(LONG_ONLY, "symbol-filter", "TEXT", "only functions with this in their name");
  private static final Option HIDE_UNRESOLVED =
      Option.flag('U', "hide-unresolved", "drop samples and frames that have no name");
  private static final Option PERCENT_LIMIT =
      Option.valued(LONG_ONLY, "percent-limit", "PERCENT", "hide rows and calls below this share");
  private static final Option PERCENTAGE =
      Option.valued(
          LONG_ONLY, "percentage", "BASE", "absolute, or relative to what the filters leave");
  private static final Option SEPARATOR =
      Option.valued('t', "field-separator", "TEXT", "put this between the columns");
  private static final Option WIDTHS =
      Option.valued('w', "column-widths", "LIST", "fixed widths for the first columns");
  private static final Option QUIET = Option.flag('q', "quiet", "print no comments or headings");
  private static final Option FULL_PATHS =
      Option.flag(LONG_ONLY, "full-source-path", "source files with their folders");
  static final Option STDIO = Option.flag(LONG_ONLY, "stdio", "print text, also on a terminal");
  private static final Option TUI =
      Option.flag(LONG_ONLY, "tui", "open the browser (on a terminal)");
  private static final Option HIERARCHY =
      Option.flag('H', "hierarchy", "each key within the one before it");
  private static final Option OLD_SHOW_MODES =
      Option.flag(LONG_ONLY, "showcpuutilization", "the same");
  static final Option COLOUR =
      Option.maybeValued(LONG_ONLY, "stdio-color", "WHEN", "always, never or auto");

  private ReportOptions() {}

  static Option[] all() {
    return new Option[] {
      SORT,
      FIELDS,
      CHILDREN,
      CALL_GRAPH,
      INVERTED,
      ReportMode.BRANCHES,
      ReportMode.HISTORY,
      SHOW_CUTS,
      SHOW_SAMPLES,
      SHOW_PERIOD,
      SHOW_MODES,
      OLD_SHOW_MODES,
      HIERARCHY,
      LATENCY,
      PARALLELISM,
      GROUP,
      MERGE,
      SYMBOLS,
      SYMBOL_FILTER,
      HIDE_UNRESOLVED,
      PERCENT_LIMIT,
      PERCENTAGE,
      SEPARATOR,
      WIDTHS,
      QUIET,
      FULL_PATHS,
      STDIO,
      TUI,
      COLOUR
    };
  }

  static Report.Options of(Arguments arguments, Mode mode, Console console) {
    return new Report.Options(
        mode,
        new EventChoice(arguments.values(Filters.EVENT), grouping(arguments)),
        columns(arguments, mode),
        graph(arguments, mode),
        filter(arguments),
        latency(arguments, mode),
        layout(arguments, console),
        flags(arguments, console),
        percent(arguments.value(PERCENT_LIMIT, "0")),
        arguments.value(Filters.TIME));
  }

  /** On a terminal, unless an option asks for text or has a meaning only there. */
  static boolean opensBrowser(Arguments arguments, Report.Options options, Console console) {
    if (arguments.has(TUI) && !arguments.has(STDIO)) {
      if (!Pager.isInteractive(console)) {
        throw new Failure(TUI + " needs a terminal for both input and output");
      }
      return true;
    }
    for (Option textual : List.of(STDIO, COLOUR, SEPARATOR, WIDTHS, QUIET, HeaderOptions.HEADER)) {
      if (arguments.has(textual)) {
        return false;
      }
    }
    return arguments.isOn(TUI, true)
        && console.allowsPager()
        && Pager.isInteractive(console)
        && !options.graph().listsPaths();
  }

  private static Set<Flag> flags(Arguments arguments, Console console) {
    Set<Flag> flags =
        arguments.switchedOn(
            Map.of(
                CHILDREN,
                Flag.CHILDREN,
                SHOW_CUTS,
                Flag.CUTS,
                HIDE_UNRESOLVED,
                Flag.HIDE_UNRESOLVED,
                QUIET,
                Flag.QUIET,
                FULL_PATHS,
                Flag.FULL_PATHS,
                HIERARCHY,
                Flag.HIERARCHY),
            CHILDREN);
    String base = arguments.value(PERCENTAGE, "absolute");
    if (base.equals("relative")) {
      flags.add(Flag.RELATIVE);
    } else if (!base.equals("absolute")) {
      throw new Failure(PERCENTAGE + " " + base + ": absolute or relative is due");
    }
    if (hasColour(arguments, console)) {
      flags.add(Flag.COLOUR);
    }
    return flags;
  }

  static boolean hasColour(Arguments arguments, Console console) {
    String when = arguments.value(COLOUR, "auto");
    return switch (when) {
      case "", "always" -> true;
      case "never" -> false;
      case "auto" -> Pager.hasColour(console);
      default -> throw new Failure(COLOUR + " " + when + ": always, never or auto is due");
    };
  }

  private static Grouping grouping(Arguments arguments) {
    if (arguments.has(MERGE)) {
      return Grouping.MERGED;
    } else if (arguments.has(GROUP)) {
      return Grouping.ALL;
    }
    return arguments.isOn(GROUP, true) ? Grouping.RECORDED : Grouping.NONE;
  }

  private static ColumnChoice columns(Arguments arguments, Mode mode) {
    List<SortKey> extras = new ArrayList<>();
    if (arguments.has(SHOW_MODES) || arguments.has(OLD_SHOW_MODES)) {
      extras.addAll(List.of(SortKey.OVERHEAD_SYS, SortKey.OVERHEAD_US));
    }
    if (arguments.has(SHOW_SAMPLES)) {
      extras.add(SortKey.SAMPLE);
    }
    if (arguments.has(SHOW_PERIOD)) {
      extras.add(SortKey.PERIOD);
    }
    return new ColumnChoice(arguments.value(SORT), arguments.value(FIELDS), extras, mode);
  }

  /** As in perf, the later of -g and --percent-limit sets the threshold. */
  private static GraphStyle graph(Arguments arguments, Mode mode) {
    GraphStyle style = new GraphStyle();
    if (mode == Mode.BRANCH_HISTORY) {
      style.showAddresses();
    }
    for (Arguments.Use use : arguments.uses()) {
      if (use.option().equals(CALL_GRAPH)) {
        style.apply(use.isOn() ? use.value() : "none");
      } else if (use.option().equals(PERCENT_LIMIT) && use.isOn()) {
        style.setThreshold(percent(use.value()));
      }
    }
    if (arguments.has(INVERTED)) {
      style.startAtCallers();
    }
    return style;
  }

  private static RowFilter filter(Arguments arguments) {
    List<String> operands = arguments.operands();
    if (operands.size() > 1) {
      throw new Failure("report takes one part of a symbol, not " + operands);
    }
    return new RowFilter(
        new RowFilter.Tasks(
            Filters.names(arguments, Filters.COMMS),
            Filters.numbers(arguments, Filters.PID),
            Filters.numbers(arguments, Filters.TID)),
        Filters.names(arguments, Filters.DSOS),
        Filters.names(arguments, SYMBOLS),
        operands.isEmpty() ? arguments.value(SYMBOL_FILTER, "") : operands.getFirst());
  }

  private static Latency latency(Arguments arguments, Mode mode) {
    BitSet levels = Filters.numbers(arguments, PARALLELISM);
    if (levels.get(0)) {
      throw new Failure(PARALLELISM + ": at least one thread runs at each sample");
    } else if (mode == Mode.BRANCHES && arguments.has(LATENCY)) {
      throw new Failure(LATENCY + " is for samples, not for branches; add --no-branch-stack");
    }
    return new Latency(arguments.has(LATENCY), levels);
  }

  private static Layout layout(Arguments arguments, Console console) {
    String separator = arguments.value(SEPARATOR);
    if (".".equals(separator)) {
      throw new Failure(SEPARATOR + " cannot be '.', which replaces the separator within names");
    }
    return new Layout(
        separator,
        arguments.has(WIDTHS) ? widths(arguments.value(WIDTHS, "")) : List.of(),
        separator == null ? Pager.screenWidth(console) : 0);
  }

  private static List<Integer> widths(String list) {
    List<Integer> widths = new ArrayList<>();
    for (String width : list.split(",", -1)) {
      if (!width.matches("\\d{1,9}") || Integer.parseInt(width) > MAX_COLUMN_WIDTH) {
        throw new Failure(WIDTHS + " " + list + ": numbers up to " + MAX_COLUMN_WIDTH + " are due");
      }
      widths.add(Integer.parseInt(width));
    }
    return widths;
  }

  private static double percent(String text) {
    try {
      double percent = Double.parseDouble(text.replace("%", ""));
      if (percent >= 0 && percent <= 100) {
        return percent;
      }
    } catch (NumberFormatException _) {
      // The message below fits this too.
    }
    throw new Failure(PERCENT_LIMIT + " " + text + ": a number from 0 to 100 is due");
  }
}
