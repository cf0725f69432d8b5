package dev.unspool.cli.command;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.recording.ControlOptions;
import dev.unspool.cli.recording.StatOptions;
import dev.unspool.cli.recording.StatOutput;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Inheritance;
import dev.unspool.record.Control;
import dev.unspool.stat.Stat;
import dev.unspool.stat.StatLayout;
import dev.unspool.stat.StatSettings;
import java.util.List;
import java.util.function.Consumer;

final class StatCommand implements Command {
  @Override
  public String operands() {
    return "[--] [COMMAND [ARGUMENT...]]";
  }

  @Override
  public List<Option> options() {
    return StatOptions.all();
  }

  @Override
  public String lacking() {
    return PerfOptions.lacking(PerfOptions.STAT, options());
  }

  @Override
  public String examples() {
    return """
    unspool stat -- make
    unspool stat -r 10 -e cycles,instructions -- ./bench
    unspool stat -I 1000 -x, -e task-clock,context-switches -p 4242
    """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    List<String> words = arguments.operands();
    if (!words.isEmpty() && List.of("record", "report").contains(words.getFirst())) {
      throw new Failure(
          "perf's `stat " + words.getFirst() + "` is not supported; keep counts with -j -o FILE");
    }
    Consumer<String> warnings = arguments.has(StatOutput.QUIET) ? _ -> {} : console::tell;
    StatSettings settings = StatOptions.settings(arguments);
    StatLayout layout = StatOutput.layout(arguments, settings.aggregation());
    try (Control control = ControlOptions.control(arguments, warnings)) {
      Consumer<String> out = StatOutput.destination(arguments, console);
      return new Stat(settings, layout, out, warnings).run(Inheritance.launch(words), control);
    }
  }
}
