package dev.unspool.cli.reading;

import dev.unspool.analysis.Analysis;
import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Progress;
import dev.unspool.input.AggregateOptions;
import dev.unspool.input.AggregateOptions.Extra;
import dev.unspool.input.Input;
import dev.unspool.input.Recorded;
import dev.unspool.perfdata.Event;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Names;
import dev.unspool.profile.Pruning;
import dev.unspool.profile.StackHealth;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.stacks.MissingWarning;
import dev.unspool.view.stacks.StackWarning;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.Function;

/** One command's reading of an input, whole or sample by sample, with progress and warnings. */
public final class Reading {
  private final Arguments arguments;
  private final Console console;
  private final Input input;

  /** Opens what -i names, of any kind. As in perf, a pipe on stdin is the default. */
  public Reading(Arguments arguments, Console console) {
    this(arguments, console, InputOptions.inputOf(arguments));
  }

  public Reading(Arguments arguments, Console console, String name) {
    this(arguments, console, Input.open(name, InputOptions.places(arguments, console)));
  }

  public Reading(Arguments arguments, Console console, Input input) {
    this.arguments = arguments;
    this.console = console;
    this.input = input;
    if (input instanceof Recorded recorded) {
      recorded.analysis().prefetchNames();
    }
  }

  /** For a command that needs perf's records. */
  public static Reading ofRecording(Arguments arguments, Console console) {
    String name = InputOptions.inputOf(arguments);
    return new Reading(
        arguments, console, Input.openRecording(name, InputOptions.places(arguments, console)));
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

  /** Fails unless the input is a recording. */
  public Analysis analysis() {
    return input.recording().analysis();
  }

  public StackOptions stackOptions() {
    return InputOptions.stackOptions(arguments);
  }

  /** The stacks that the filters leave. */
  public Aggregate load(Extra... extras) {
    return load(stackOptions(), extras);
  }

  public Aggregate load(StackOptions stacks, Extra... extras) {
    return load(
        new AggregateOptions(stacks, Filters.selection(arguments), Set.of(extras)),
        Filters.pruning(arguments));
  }

  public Aggregate load(AggregateOptions request, Pruning pruning) {
    if (input instanceof Recorded
        && arguments.values(Filters.EVENT).equals(List.of(Event.WAKEUP_NAME))) {
      throw new Failure( // they are never added up, so the result would claim that there were none
          Event.WAKEUP_NAME
              + " only tells what ended the waits; see `report -e offcpu-time -s waker`, or `script`");
    }
    Aggregate whole = watched(true, progress -> input.read(request, progress));
    try {
      return whole.with(pruning.of(whole.profile(), names(whole, Demangler.Form.NAME)));
    } catch (StackOverflowError _) {
      throw new Failure(
          "a pattern repeats a group too often for a long name; write [ab]* for (a|b)*");
    }
  }

  /** For a recording whose samples {@code also} is to see. */
  public Aggregate load(AggregateOptions request, SampleSink also) {
    return watched(true, progress -> input.recording().read(request, also, progress));
  }

  /**
   * Reads a recording sample by sample, and gives the health of its stacks. {@code
   * printsMeanwhile}: the sink writes to stdout.
   */
  public StackHealth run(
      StackOptions stacks, SampleFilter filter, SampleSink sink, boolean printsMeanwhile) {
    boolean sharesScreen = printsMeanwhile && (Console.isTerminal(1) || Console.isPipe(1));
    return watched(
        !sharesScreen, progress -> input.recording().run(stacks, filter, sink, progress));
  }

  private <T> T watched(boolean showsProgress, Function<Progress, T> reading) {
    T result;
    try (Progress progress =
        new Progress(console, input.size(), showsProgress && Console.isTerminal(2))) {
      result = reading.apply(progress);
    }
    warnOfDamage();
    return result;
  }

  /** {@code purpose} is a verb, such as "draw". */
  public void requireSamples(Aggregate aggregate, String purpose) {
    if (aggregate.profile().rowCount() > 0) {
      return;
    }
    StringJoiner filters = new StringJoiner(" and ", " that pass ", "").setEmptyValue("");
    for (Option filter : Filters.ALL) {
      if (arguments.has(filter) && !filter.equals(Filters.FOLD_INTERPRETER)) {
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

  /** The same for a recording that is read sample by sample. */
  public Names names(Demangler.Form form) {
    return analysis()
        .names(InputOptions.form(arguments, form), InputOptions.showsInlines(arguments));
  }

  /** What was wrong with the input, and which files have been missed so far. */
  public List<String> notes() {
    List<String> notes = new ArrayList<>(input.warnings());
    notes.addAll(MissingWarning.of(input.missingFiles()));
    return notes;
  }

  /** Tells of missing files and of cut stacks. To be called when all names have been asked for. */
  public void warn(Aggregate aggregate) {
    warnOfMissingFiles();
    warnOf(aggregate.health(), aggregate.names(Demangler.Form.SHORT, false));
  }

  /** Speaks if many stacks are cut or false. */
  public void warnOf(StackHealth health, Names names) {
    String warning = StackWarning.of(health, names);
    if (warning != null && !arguments.has(InputOptions.STRICT)) { // --strict cuts stacks on purpose
      console.tell(warning);
    }
  }

  /** Lists the files that were needed and not found. To be called when all names have been. */
  public void warnOfMissingFiles() {
    console.out().flush();
    for (String warning : MissingWarning.of(input.missingFiles())) {
      console.tellOnce(warning);
    }
  }

  /** Tells what was wrong with the input, and what it has lost, once it has been read. */
  public void warnOfDamage() {
    console.out().flush();
    for (String warning : input.warnings()) {
      console.tell(input.title() + ": " + warning);
    }
  }
}
