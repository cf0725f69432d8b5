package dev.unspool.cli.reading;

import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Progress;
import dev.unspool.input.Input;
import dev.unspool.input.Recorded;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Analysis;
import dev.unspool.profile.Names;
import dev.unspool.profile.StackHealth;
import dev.unspool.symbol.demangle.Demangler;

/** One command's reading of a recording, sample by sample, with progress and warnings. */
public final class Reading {
  private final Arguments arguments;
  private final Console console;
  private final Recorded input;
  private final Analysis analysis;
  private final Warnings warnings;

  /** Opens the recording that the options name. As in perf, a pipe on stdin is the default. */
  public Reading(Arguments arguments, Console console) {
    this(arguments, console, InputOptions.inputOf(arguments));
  }

  public Reading(Arguments arguments, Console console, String name) {
    this(arguments, console, Input.openRecording(name, InputOptions.places(arguments, console)));
  }

  public Reading(Arguments arguments, Console console, Recorded input) {
    this.arguments = arguments;
    this.console = console;
    this.input = input;
    analysis = input.analysis();
    analysis.prefetchNames();
    warnings = new Warnings(arguments, console, input);
  }

  public Recorded input() {
    return input;
  }

  public Analysis analysis() {
    return analysis;
  }

  /** Without {@code needsInlines}, no debug information is read for a name. */
  public Names names(Demangler.Form form, boolean needsInlines) {
    return analysis.names(
        InputOptions.form(arguments, form), needsInlines && InputOptions.showsInlines(arguments));
  }

  public StackOptions stackOptions() {
    return InputOptions.stackOptions(arguments);
  }

  /** Short names without inlined functions, for messages. */
  public Names plainNames() {
    return analysis.names(Demangler.Form.SHORT, false);
  }

  /** Tells the user if many stacks are cut or false. */
  public void warnOf(StackHealth health) {
    warnings.of(health, plainNames());
  }

  /** Lists the files that were needed and not found. To be called when all names have been. */
  public void warnOfMissingFiles() {
    warnings.ofMissingFiles();
  }

  /** Reads the recording to its end. {@code printsMeanwhile}: the sink writes to stdout. */
  public void run(
      StackOptions stacks, SampleFilter filter, SampleSink sink, boolean printsMeanwhile) {
    boolean showsProgress =
        Console.isTerminal(2) && !(printsMeanwhile && (Console.isTerminal(1) || Console.isPipe(1)));
    try (Progress progress = new Progress(console, analysis.data().size(), showsProgress)) {
      input.run(stacks, filter, sink, progress);
    }
    warnings.ofDamage();
  }
}
