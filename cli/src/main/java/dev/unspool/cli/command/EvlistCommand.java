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
    EventList.Details details =
        new EventList.Details(
            arguments.has(ATTRIBUTE), arguments.has(RATE), arguments.has(TRACE_FIELDS));
    if (arguments.has(GROUPS) && (details.attribute() || details.rate() || details.traceFields())) {
      throw new Failure(GROUPS + " cannot be combined with -v, -F or " + TRACE_FIELDS);
    }
    Header header = new Reading(arguments, console).analysis().header();
    if (arguments.has(GROUPS)) {
      EventList.printGroups(header, console.out());
    } else {
      EventList.print(header, details, console.out());
    }
    return 0;
  }
}
