package dev.unspool.cli.command;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.Filters;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.reading.Reading;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Destination;
import dev.unspool.cli.terminal.Pager;
import dev.unspool.input.AggregateOptions.Extra;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Names;
import dev.unspool.profile.StackTruncation;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.Output;
import dev.unspool.view.diff.Comparison;
import dev.unspool.view.diff.DiffText;
import dev.unspool.view.diff.Matching;
import dev.unspool.view.diff.Pairing;
import dev.unspool.view.diff.Scale;
import dev.unspool.view.diff.Side;
import dev.unspool.view.flame.Page;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

final class DiffCommand implements Command {
  /** The exit status of a failed check, which a script can tell from that of an error. */
  private static final int GREW = 2;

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
          "exit with 2 if a function grew by more, beyond noise");
  private static final Option LIMIT =
      Option.valued(
          LONG_ONLY, "percent-limit", "PERCENT", "pass over what is less of the whole (0.5)");

  // perf diff gives -c and -C other meanings than perf report does.
  private static final Option COMMS = Option.valued('C', "comms", "LIST", Filters.COMMS.help());
  private static final Option CPU = Option.valued(LONG_ONLY, "cpu", "LIST", Filters.CPU.help());

  /** One of the two inputs. */
  private record Loaded(Reading reading, Aggregate aggregate, Names names) {
    boolean hasCallers() {
      return StackTruncation.hasCallers(aggregate.profile());
    }

    Loaded withoutCallers() {
      return new Loaded(
          reading, aggregate.with(StackTruncation.toLeaves(aggregate.profile())), names);
    }

    List<Side> checked(List<Side> sides) {
      reading.warn(aggregate); // only now is it known which files the names lack
      if (sides.isEmpty()) {
        throw new Failure("the samples of " + aggregate.title() + " have no weight to compare");
      }
      return sides;
    }
  }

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
        new ArrayList<>(Reading.optionsWith(OUTPUT, ABSOLUTE, FAIL_ABOVE, LIMIT));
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
    unspool diff main.pb.gz perf.data --fail-above 5
    """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    double limit = percent(arguments, LIMIT, 0.5);
    double allowed = percent(arguments, FAIL_ABOVE, Double.POSITIVE_INFINITY);
    Scale scale = arguments.has(ABSOLUTE) ? Scale.ABSOLUTE : Scale.SHARES;
    Destination page = page(arguments);
    List<String> inputs = inputs(arguments);
    Loaded before = load(inputs.getFirst(), arguments, console);
    Loaded after = load(inputs.getLast(), arguments, console);
    if (before.hasCallers() != after.hasCallers()) {
      console.tell("only one side has call chains, so callers are left out of both");
      before = before.withoutCallers();
      after = after.withoutCallers();
    }
    Matching matching = new Matching(before.names(), after.names());
    Pairing pairing =
        new Pairing(
            before.checked(matching.before(before.aggregate())),
            after.checked(matching.after(after.aggregate())));
    pairing.remarks().forEach(console::tell);
    List<DiffText> tables = new ArrayList<>();
    List<Comparison> comparisons = new ArrayList<>();
    for (Pairing.Pair pair : pairing.pairs()) {
      comparisons.add(new Comparison(pair, scale, limit));
      tables.add(new DiffText(comparisons.getLast()));
    }
    if (page != null) {
      page.write(Page.ofChange(comparisons)::write, console);
    }
    List<String> failures = new ArrayList<>();
    for (DiffText table : tables) {
      failures.addAll(table.failures(allowed));
    }
    if (page == null || !page.isStandardOutput()) {
      if (page != null) {
        console.tell("wrote " + page.name());
      }
      show(tables, !failures.isEmpty(), console);
    }
    if (failures.isEmpty()) {
      return 0;
    }
    console.tell(
        ("growth above " + FAIL_ABOVE + " " + arguments.value(FAIL_ABOVE) + ":\n")
            + String.join("\n", failures));
    return GREW;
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
      throw new Failure("diff compares two profiles, but was given " + named.size());
    } else if (named.equals(List.of("-", "-"))) {
      throw new Failure("only one of the two profiles can come from standard input");
    }
    return named.size() == 2
        ? named
        : List.of("perf.data.old", named.isEmpty() ? "perf.data" : named.getFirst());
  }

  private static Loaded load(String name, Arguments arguments, Console console) {
    Reading reading = new Reading(asFilters(arguments), console, name);
    Aggregate aggregate = reading.load(Extra.TIMELINE); // the noise depends on each sample's period
    reading.requireSamples(aggregate, "compare");
    Names names = reading.names(aggregate, Demangler.Form.NAME);
    names.nameAhead();
    return new Loaded(reading, aggregate, names);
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
