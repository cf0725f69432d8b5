package dev.unspool.cli.reading;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Progress;
import dev.unspool.input.AggregateOptions;
import dev.unspool.input.AggregateOptions.Extra;
import dev.unspool.input.Input;
import dev.unspool.input.Recorded;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Names;
import dev.unspool.profile.Pruning;
import dev.unspool.symbol.demangle.Demangler;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** What the commands share that draw an aggregate, and so take any kind of input. */
public final class Loading {
  private final Arguments arguments;
  private final Console console;
  private final Input input;
  private final Warnings warnings;

  /** Opens the input that -i names. */
  public Loading(Arguments arguments, Console console) {
    this(arguments, console, InputOptions.inputOf(arguments));
  }

  public Loading(Arguments arguments, Console console, String name) {
    this.arguments = arguments;
    this.console = console;
    input = Input.open(name, InputOptions.places(arguments, console));
    if (input instanceof Recorded recorded) {
      recorded.analysis().prefetchNames();
    }
    warnings = new Warnings(arguments, console, input);
  }

  /** -i, a command's own options, the filters and the {@link InputOptions}. */
  public static List<Option> optionsWith(Option... own) {
    List<Option> options = new ArrayList<>(List.of(own));
    options.addAll(Filters.ALL);
    return InputOptions.optionsWith(options.toArray(new Option[0]));
  }

  public Input input() {
    return input;
  }

  /** The stacks that the filters leave. */
  public Aggregate load(Extra... extras) {
    return load(InputOptions.stackOptions(arguments), extras);
  }

  public Aggregate load(StackOptions stacks, Extra... extras) {
    return load(
        new AggregateOptions(stacks, Filters.selection(arguments), Set.of(extras)),
        Filters.pruning(arguments));
  }

  public Aggregate load(AggregateOptions request, Pruning pruning) {
    Aggregate whole;
    try (Progress progress = new Progress(console, input.size(), Console.isTerminal(2))) {
      whole = input.read(request, progress);
    }
    warnings.ofDamage();
    try {
      return whole.with(pruning.of(whole.profile(), names(whole, Demangler.Form.NAME)));
    } catch (StackOverflowError _) {
      throw new Failure(
          "a pattern repeats a group too often for a long name; write [ab]* for (a|b)*");
    }
  }

  /** For a recording whose samples {@code also} is to see. */
  public Aggregate load(AggregateOptions request, SampleSink also) {
    Aggregate whole;
    try (Progress progress = new Progress(console, input.size(), Console.isTerminal(2))) {
      whole = input.recording().read(request, also, progress);
    }
    warnings.ofDamage();
    return whole;
  }

  /** {@code purpose} is a verb, such as "draw". */
  public void requireSamples(Aggregate aggregate, String purpose) {
    if (aggregate.profile().rowCount() > 0) {
      return;
    }
    StringJoiner filters = new StringJoiner(" and ", " that pass ", "").setEmptyValue("");
    for (Option filter : Filters.ALL) {
      if (arguments.has(filter)) {
        filters.add(filter.toString());
      }
    }
    throw new Failure(
        "there are no samples to " + purpose + ": " + aggregate.title() + " has none" + filters);
  }

  /** Follows --demangle and --inline. */
  public Names names(Aggregate aggregate, Demangler.Form form) {
    return names(aggregate, form, true);
  }

  /** Without {@code needsInlines}, no debug information is read for a name. */
  public Names names(Aggregate aggregate, Demangler.Form form, boolean needsInlines) {
    return aggregate.names(
        InputOptions.form(arguments, form), needsInlines && InputOptions.showsInlines(arguments));
  }

  /** Tells of missing files and of cut stacks. To be called when all names have been asked for. */
  public void warn(Aggregate aggregate) {
    warnings.ofMissingFiles();
    warnings.of(aggregate.health(), aggregate.names(Demangler.Form.SHORT, false));
  }
}
