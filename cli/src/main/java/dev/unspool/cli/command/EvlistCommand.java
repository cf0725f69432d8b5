package dev.unspool.cli.command;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.reading.Reading;
import dev.unspool.cli.terminal.Console;
import dev.unspool.perfdata.Header;
import dev.unspool.view.header.EventList;
import java.util.List;
import java.util.Map;
import java.util.Set;

final class EvlistCommand implements Command {
  private static final Option ATTRIBUTE =
      Option.flag('v', "verbose", "with all that was asked of the kernel");
  private static final Option RATE = Option.flag('F', "freq", "with the frequency or the period");
  private static final Option GROUPS = Option.flag('g', "group", "each group on one line");
  private static final Option TRACE_FIELDS =
      Option.flag(LONG_ONLY, "trace-fields", "with the fields of tracepoints");

  @Override
  public List<Option> options() {
    return List.of(InputOptions.INPUT, ATTRIBUTE, RATE, GROUPS, TRACE_FIELDS, InputOptions.FORCE);
  }

  @Override
  public String examples() {
    return "unspool evlist -v\n";
  }

  @Override
  public int run(Arguments arguments, Console console) {
    Set<EventList.Detail> details =
        arguments.switchedOn(
            Map.of(
                ATTRIBUTE,
                EventList.Detail.ATTRIBUTE,
                RATE,
                EventList.Detail.RATE,
                TRACE_FIELDS,
                EventList.Detail.TRACE_FIELDS));
    if (arguments.has(GROUPS) && !details.isEmpty()) {
      throw new Failure(GROUPS + " cannot be combined with -v, -F or " + TRACE_FIELDS);
    }
    Header header = Reading.ofRecording(arguments, console).analysis().header();
    if (arguments.has(GROUPS)) {
      EventList.printGroups(header, console.out());
    } else {
      EventList.print(header, details, console.out());
    }
    return 0;
  }
}
