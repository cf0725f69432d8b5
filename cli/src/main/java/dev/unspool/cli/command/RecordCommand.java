package dev.unspool.cli.command;

import dev.unspool.analysis.Aggregator;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.recording.ControlOptions;
import dev.unspool.cli.recording.RecordOptions;
import dev.unspool.cli.recording.RecordSummary;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Inheritance;
import dev.unspool.elf.Binaries;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.pipeline.InputMode;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Names;
import dev.unspool.record.Recorder;
import dev.unspool.record.Result;
import dev.unspool.record.event.CallGraph;
import dev.unspool.view.stacks.StackWarning;
import java.util.List;
import java.util.function.Consumer;

final class RecordCommand implements Command {
  @Override
  public String operands() {
    return "[--] [COMMAND [ARGUMENT...]]";
  }

  @Override
  public List<Option> options() {
    return RecordOptions.all();
  }

  @Override
  public String lacking() {
    return PerfOptions.lacking(PerfOptions.RECORD, options());
  }

  @Override
  public String examples() {
    return """
    unspool record -g -- ./server --port 80
    unspool record -g -p 4242 --duration 30s
    unspool record -g -e cpu-clock -e page-faults/max-stack=3/ -- make
    unspool record -b --software-branches -- ./server
    """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    Binaries binaries = Recorder.liveBinaries();
    FrameTable frames = new FrameTable(binaries);
    Aggregator outline = new Aggregator(frames, Aggregator.Detail.OUTLINE);
    Result result;
    try (Recorder recorder = recorder(arguments, CallGraph.NONE, console)) {
      result = recorder.run(Inheritance.launch(arguments.operands()), outline, binaries);
    }
    if (!arguments.has(RecordOptions.QUIET)) {
      String warning =
          StackWarning.of(
              outline.health(InputMode.LIVE), Names.plain(frames, BinaryFinder.local()));
      if (warning != null) {
        console.tell(warning);
      }
      console.tell(RecordSummary.of(result));
    }
    return result.status();
  }

  /**
   * One that does as {@link RecordOptions} say. {@code usual} is the call graph if they name none.
   */
  static Recorder recorder(Arguments arguments, CallGraph usual, Console console) {
    Consumer<String> warnings = arguments.has(RecordOptions.QUIET) ? _ -> {} : console::tell;
    return new Recorder(
        RecordOptions.settings(arguments, usual),
        ControlOptions.commands(arguments, warnings),
        warnings);
  }
}
