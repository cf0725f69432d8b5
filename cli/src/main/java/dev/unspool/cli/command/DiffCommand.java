package dev.unspool.cli.command;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.Filters;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.reading.Reading;
import dev.unspool.cli.reading.RunReading;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Destination;
import dev.unspool.cli.terminal.Pager;
import dev.unspool.view.Output;
import dev.unspool.view.diff.Alignment;
import dev.unspool.view.diff.CheckText;
import dev.unspool.view.diff.Comparison;
import dev.unspool.view.diff.DiffText;
import dev.unspool.view.diff.GrowthCheck;
import dev.unspool.view.diff.Pairing;
import dev.unspool.view.diff.Scale;
import dev.unspool.view.flame.Page;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class DiffCommand implements Command {
  /** The exit status of a failed check, which a script can tell from that of an error. */
  private static final int GREW = 2;

  /** That of a check whose data could not have shown the growth that it looks for. */
  private static final int CANNOT_TELL = 3;

  private static final Option OUTPUT =
      Option.valued(
          'o', "output", "FILE.html", "also draw the change as a flame graph (-: on stdout)");
  private static final Option ABSOLUTE =
      Option.flag(LONG_ONLY, "absolute", "compare time or counts, for runs that did the same work");
  private static final Option FAIL_ABOVE =
      Option.valued(
          LONG_ONLY,
          "fail-above",
          "PERCENT",
          "exit with 2 if a function grew by more, with 3 if noise could hide that");
  private static final Option FULL_NAMES =
      Option.flag(LONG_ONLY, "full-names", "do not shorten long names");
  private static final Option INTERRUPTS =
      Option.flag(LONG_ONLY, "interrupts", "also count the samples that fell in interrupts");
  private static final Option LIMIT =
      Option.valued(
          LONG_ONLY, "percent-limit", "PERCENT", "pass over what is less of the whole (0.5)");

  // perf diff gives -c and -C other meanings than perf report does.
  private static final Option COMMS = Option.valued('C', "comms", "LIST", Filters.COMMS.help());
  private static final Option CPU = Option.valued(LONG_ONLY, "cpu", "LIST", Filters.CPU.help());

  @Override
  public String operands() {
    return "[[OLD] NEW]";
  }

  @Override
  public boolean allowsLateOptions() {
    return true;
  }

  @Override
  public List<Option> options() {
    List<Option> options =
        new ArrayList<>(
            Reading.optionsWith(OUTPUT, ABSOLUTE, FAIL_ABOVE, LIMIT, FULL_NAMES, INTERRUPTS));
    options.remove(InputOptions.INPUT);
    options.set(options.indexOf(Filters.COMMS), COMMS);
    options.set(options.indexOf(Filters.CPU), CPU);
    return options;
  }

  @Override
  public String lacking() {
    return PerfOptions.lacking(PerfOptions.DIFF, options());
  }

  @Override
  public String examples() {
    return """
    unspool diff                                  perf.data.old with perf.data
    unspool diff old.data new.data --absolute -o change.html
    unspool diff main/ branch/ --fail-above 5     two folders of runs, as a check
    """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    double limit = percent(arguments, LIMIT, 0.5);
    double allowed = percent(arguments, FAIL_ABOVE, Double.POSITIVE_INFINITY);
    Scale scale = arguments.has(ABSOLUTE) ? Scale.ABSOLUTE : Scale.SHARES;
    Destination page = page(arguments);
    List<String> inputs = inputs(arguments);
    RunReading before = new RunReading(asFilters(arguments), console, inputs.getFirst());
    RunReading after = new RunReading(asFilters(arguments), console, inputs.getLast());
    Pairing pairing =
        Alignment.of(before.runs(), after.runs(), arguments.has(INTERRUPTS), console::tell);
    before.warn();
    after.warn();
    List<DiffText> tables = new ArrayList<>();
    List<Comparison> comparisons = new ArrayList<>();
    for (Pairing.Pair pair : pairing.pairs()) {
      comparisons.add(new Comparison(pair, scale, limit));
      tables.add(new DiffText(comparisons.getLast(), arguments.has(FULL_NAMES)));
    }
    if (page != null) {
      page.write(Page.ofChange(comparisons)::write, console);
    }
    List<String> failures = new ArrayList<>();
    List<String> doubts = new ArrayList<>();
    for (int i = 0; arguments.has(FAIL_ABOVE) && i < tables.size(); i++) {
      CheckText check = new CheckText(new GrowthCheck(comparisons.get(i), allowed), tables.get(i));
      failures.addAll(check.growths());
      doubts.addAll(check.blindSpots());
    }
    if (page == null || !page.isStandardOutput()) {
      if (page != null) {
        console.tell("wrote " + page.name());
      }
      show(tables, !failures.isEmpty() || !doubts.isEmpty(), console);
    }
    String growth = "growth above " + FAIL_ABOVE + " " + arguments.value(FAIL_ABOVE);
    if (!failures.isEmpty()) {
      if (!comparisons.getFirst().hasSpread()) {
        failures.add(
            "One run a side cannot tell this from the machine's noise; folders of runs can.");
      }
      console.tell(growth + ":\n" + String.join("\n", failures));
      return GREW;
    } else if (!doubts.isEmpty()) {
      console.tell("too little data to rule out " + growth + ":\n" + String.join("\n", doubts));
      return CANNOT_TELL;
    }
    return 0;
  }

  private static void show(List<DiffText> tables, boolean hasFailed, Console console) {
    try {
      Pager.show(console, out -> print(tables, out, Pager.hasColour(console)));
      console.out().flush();
    } catch (UncheckedIOException problem) {
      if (!hasFailed) { // or else a reader that has seen enough, such as head, would pass the check
        throw problem;
      }
    }
  }

  private static @Nullable Destination page(Arguments arguments) {
    String name = arguments.value(OUTPUT);
    Destination page = name == null ? null : new Destination(name);
    if (page != null && !page.takesPage()) { // perf's -o takes a column's number
      throw new Failure("-o " + name + ": the name of a page, such as change.html, is due");
    }
    return page;
  }

  /** As in perf, what is not named is the last recording and the one before it. */
  @Override
  public List<String> inputs(Arguments arguments) {
    List<String> named = arguments.operands();
    if (named.size() > 2) {
      throw new Failure(
          "diff compares two profiles, but was given "
              + named.size()
              + "; put the runs of a side in a folder");
    } else if (named.equals(List.of("-", "-"))) {
      throw new Failure("only one of the two profiles can come from standard input");
    }
    return named.size() == 2
        ? named
        : List.of("perf.data.old", named.isEmpty() ? "perf.data" : named.getFirst());
  }

  private static Arguments asFilters(Arguments arguments) {
    List<Arguments.Use> uses = new ArrayList<>();
    for (Arguments.Use use : arguments.uses()) {
      Option option = use.option();
      Option shared =
          option.equals(COMMS) ? Filters.COMMS : option.equals(CPU) ? Filters.CPU : option;
      uses.add(new Arguments.Use(shared, use.value(), use.isOn()));
    }
    return new Arguments(uses, arguments.operands());
  }

  private static void print(List<DiffText> tables, Output out, boolean hasColour) {
    for (int i = 0; i < tables.size(); i++) {
      out.text(i > 0 ? "\n\n" : "");
      tables.get(i).print(out, hasColour);
    }
  }

  private static double percent(Arguments arguments, Option option, double byDefault) {
    String text = arguments.value(option);
    if (text == null) {
      return byDefault;
    } else if (!text.matches("(\\d+\\.?\\d*|\\.\\d+)%?")) {
      throw new Failure(option + " " + text + ": a percentage such as 5 or 0.5 is due");
    }
    return Double.parseDouble(text.replace("%", ""));
  }
}
