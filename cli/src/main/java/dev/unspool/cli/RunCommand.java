package dev.unspool.cli;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.perfdata.Event;
import dev.unspool.profile.Analysis;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import dev.unspool.profile.SampleFilter;
import dev.unspool.profile.StackHealth;
import dev.unspool.profile.StackOptions;
import dev.unspool.record.Recorder;
import dev.unspool.record.Result;
import dev.unspool.record.event.CallGraph;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.summary.Summary;
import java.io.UncheckedIOException;
import java.util.List;

final class RunCommand implements Command {
  private static final int PIPE_WIDTH = 100;

  @Override
  public String operands() {
    return "[--] COMMAND [ARGUMENT...]";
  }

  @Override
  public List<Option> options() {
    return RecordOptions.all();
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
        """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    if (arguments.operands().isEmpty()) {
      throw new Failure("run needs a command, as in `unspool run -- ./server`");
    } else if ("-".equals(arguments.value(RecordOptions.OUTPUT))) {
      throw new Failure("run reads its recording back, so -o must name a file");
    } else if (arguments.has(RecordOptions.SWITCH_OUTPUT)) {
      throw new Failure("run sums up one file, so it cannot take " + RecordOptions.SWITCH_OUTPUT);
    }
    Result result =
        RecordCommand.record(arguments, CallGraph.DWARF, _ -> {}, Recorder.liveBinaries(), console);

    Reading reading = new Reading(arguments, console, result.path());
    Analysis analysis = reading.analysis();
    Profile profile = new Profile(analysis.frames());
    StackHealth health = new StackHealth(analysis.frames());
    boolean joins = !arguments.has(RecordOptions.NO_JOIN);
    StackOptions stacks = new StackOptions(StackOptions.UNLIMITED, joins, false);
    reading.run(stacks, SampleFilter.ALL, profile.and(health), false);

    Summary summary = new Summary(console.out(), Integer.getInteger("unspool.columns", PIPE_WIDTH));
    summary.printTimes(
        String.join(" ", arguments.operands()),
        result.wallNanos(),
        result.cpuNanos(),
        arguments.has(RecordOptions.OFF_CPU));
    Names names = reading.names(Demangler.Form.SHORT, false);
    List<Event> events = analysis.header().events().all();
    for (Event event : events) {
      if (event.index() == 0 || health.of(event).samples() > 0) {
        summary.printEvent(event, profile, health, names);
      }
    }
    try {
      console.out().line("").flush();
    } catch (UncheckedIOException problem) {
      if (!Console.isPipe(1)) { // if only its reader has gone, the workload's status still counts
        throw problem;
      }
    }
    if (!arguments.has(RecordOptions.QUIET)) {
      reading.warnOfMissingFiles();
      reading.warnOf(health);
      console.tell(
          "wrote "
              + result.path()
              + ", for `unspool report`, `annotate` and `stacks`"
              + RecordSummary.overload(result));
    }
    return result.status();
  }
}
