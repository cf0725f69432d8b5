package dev.unspool.cli.command;

import dev.unspool.analysis.Labeller;
import dev.unspool.analysis.SampleLabels;
import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.base.WholeFile;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.Filters;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.reading.Reading;
import dev.unspool.cli.recording.RecordOptions;
import dev.unspool.cli.recording.RecordSummary;
import dev.unspool.cli.recording.TargetOptions;
import dev.unspool.cli.recording.TriggerOptions;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Inheritance;
import dev.unspool.input.AggregateOptions;
import dev.unspool.linux.Launch;
import dev.unspool.linux.Proc;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import dev.unspool.profile.Selection;
import dev.unspool.profile.StackHealth;
import dev.unspool.record.Recorder;
import dev.unspool.record.Result;
import dev.unspool.record.Settings;
import dev.unspool.record.capture.Target;
import dev.unspool.record.event.CallGraph;
import dev.unspool.record.store.OutputFile;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.flame.Page;
import dev.unspool.view.summary.Summary;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

final class RunCommand implements Command {
  private static final int PIPE_WIDTH = 100;
  private static final String ATTACHED_FOR = "5s";

  /** Each wait costs its thread some microseconds, which at this rate comes to about 1%. */
  private static final long MOST_WAITS_A_SECOND = 1000;

  /** A process that has run for less than this part of the time is taken to hang. */
  private static final int HANGING_PART = 10;

  @Override
  public String operands() {
    return "[--] [COMMAND [ARGUMENT...]]";
  }

  @Override
  public List<Option> options() {
    List<Option> options = new ArrayList<>(RecordOptions.all());
    options.add(Filters.FOLD_INTERPRETER);
    return options;
  }

  @Override
  public String lacking() {
    return new RecordCommand().lacking();
  }

  @Override
  public String examples() {
    return """
    unspool run -- ./server --port 80
    unspool run --off-cpu -- make -j8
    unspool run -p 4242
    """;
  }

  @Override
  public int run(Arguments given, Console console) {
    Target target = TargetOptions.target(given, "record");
    Arguments arguments = given.operands().isEmpty() ? forRunning(given, target) : given;
    if (OutputFile.isStream(arguments.value(RecordOptions.OUTPUT, RecordOptions.USUAL_OUTPUT))) {
      throw new Failure("run reads its recording back, so -o must name a file");
    } else if (TriggerOptions.switchesOutput(arguments)) {
      throw new Failure("run sums up one file, so it cannot take --switch-output");
    }
    var _ = InputOptions.cache(); // a bad size is refused before the command runs
    String title = titleOf(target, arguments.operands());
    try (Recorder recorder = RecordCommand.recorder(arguments, CallGraph.DWARF, console)) {
      Launch command = Inheritance.launch(arguments.operands());
      Result result = recorder.run(command, _ -> {}, Recorder.liveBinaries());
      return summarise(result, recorder.settings(), title, arguments, console);
    }
  }

  /** Nothing else would end the recording, and what runs already may well be waiting. */
  private static Arguments forRunning(Arguments given, Target target) {
    Arguments brief = given.withDefault(RecordOptions.DURATION, ATTACHED_FOR);
    // A process that hardly waits may yet wake others all the time, and pay for each of those.
    return target instanceof Target.Tasks tasks
            && !given.has(RecordOptions.OFF_CPU)
            && tasks.switchRate() < MOST_WAITS_A_SECOND
        ? brief.withDefault(RecordOptions.OFF_CPU, "").withDefault(RecordOptions.NO_WAKERS, "")
        : brief;
  }

  private static String titleOf(Target target, List<String> command) {
    if (!(target instanceof Target.Tasks tasks) || tasks.processes().isEmpty()) {
      return command.isEmpty() ? "the recording" : String.join(" ", command);
    }
    StringJoiner names = new StringJoiner(", ");
    tasks.processes().forEach(pid -> names.add(Proc.status(pid, "Name") + " " + pid));
    return names.toString();
  }

  private static int summarise(
      Result result, Settings settings, String command, Arguments arguments, Console console) {

    Reading reading = new Reading(arguments, console, result.path());
    StackOptions stacks = StackOptions.WHOLE.joining(!arguments.has(RecordOptions.NO_JOIN));
    Labeller labels =
        arguments.has(RecordOptions.OFF_CPU)
            ? SampleLabels.ofWaits(reading.analysis())
            : Labeller.NONE;
    Aggregate aggregate =
        reading.load(
            new AggregateOptions(
                stacks, Selection.ALL, Set.of(AggregateOptions.Extra.TIMELINE), labels),
            Filters.pruning(Filters.folding(arguments)));
    Profile profile = aggregate.profile();
    StackHealth health = aggregate.health();

    Summary summary = new Summary(console.out(), Integer.getInteger("unspool.columns", PIPE_WIDTH));
    summary.printTimes(
        command, result.wallNanos(), result.cpuNanos(), arguments.has(RecordOptions.OFF_CPU));
    Names names = aggregate.names(Demangler.Form.NAME, true);
    names.nameAhead();
    List<Metric> metrics = aggregate.metrics();
    boolean hangs =
        arguments.operands().isEmpty()
            && arguments.has(RecordOptions.OFF_CPU)
            && result.cpuNanos() >= 0
            && result.cpuNanos() < result.wallNanos() / HANGING_PART;
    if (!hangs && showsWallTime(settings, metrics.getFirst())) {
      summary.printWallTime(aggregate, metrics.getFirst(), names);
    }
    for (Metric metric : hangs ? metrics.reversed() : metrics) {
      if (hangs && metric.isOffCpu()) {
        summary.printWaitingThreads(metric, profile, names, result.wallNanos());
      } else if ((metric.index() == 0 && !hangs) || health.of(metric).samples() > 0) {
        summary.printEvent(metric, profile, health, names);
      }
    }
    try {
      console.out().line("").flush();
    } catch (UncheckedIOException problem) {
      if (!Console.isPipe(1)) { // if only its reader has gone, the workload's status still counts
        throw problem;
      }
    }
    String page = result.path() + ".html";
    boolean hasPage = profile.rowCount() > 0 && writePage(page, command, aggregate, names, console);
    if (!arguments.has(RecordOptions.QUIET)) {
      reading.warn(aggregate);
      console.tell(
          "wrote "
              + result.path()
              + ", for `unspool report`, `annotate` and `stacks`"
              + RecordSummary.remarks(result)
              + (hasPage ? "\nflame graph: " + Text.path(page).toUri() : ""));
    }
    return result.status();
  }

  /** Only if the samples tell of all the time that the threads ran. */
  private static boolean showsWallTime(Settings settings, Metric first) {
    return (first.isTime() || settings.sampling().events().isEmpty())
        && settings.schedule().hasNoGap()
        && settings.inherits()
        && !settings.storage().window().isOn()
        && !(settings.target() instanceof Target.Cpus);
  }

  /** A page that cannot be written is no reason to hide the workload's status. */
  private static boolean writePage(
      String path, String title, Aggregate aggregate, Names names, Console console) {
    try {
      WholeFile.write(path, Page.of(title, aggregate, names, null)::write);
      return true;
    } catch (Failure problem) {
      console.tell(problem.message());
      return false;
    }
  }
}
