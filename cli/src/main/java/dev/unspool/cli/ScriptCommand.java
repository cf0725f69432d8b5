package dev.unspool.cli;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.profile.SampleFilter;
import dev.unspool.profile.StackOptions;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.script.Clock;
import dev.unspool.view.script.FieldChoice;
import dev.unspool.view.script.Script;
import java.util.List;

final class ScriptCommand implements Command {
  private static final Option FIELDS =
      Option.valued(
          'F',
          "fields",
          "[TYPE:]LIST",
          """
          the fields to print, or changes as in +pid,-period:
          comm pid tid cpu time period event trace addr weight
          ip sym symoff dso srcline brstack brstacksym brstackoff,
          end (why the stack ends) and origin (of each frame)""");
  private static final Option HIDE_STACKS =
      Option.flag('G', "hide-call-graph", "print the sampled address without its callers");
  private static final Option NANOSECONDS = Option.flag(LONG_ONLY, "ns", "times in nanoseconds");
  private static final Option RELATIVE_TIME =
      Option.flag(LONG_ONLY, "reltime", "times since the first line");
  private static final Option DELTA_TIME =
      Option.flag(LONG_ONLY, "deltatime", "times since the previous line");
  private static final Option FULL_PATHS =
      Option.flag(LONG_ONLY, "full-source-path", "srcline with the file's folder");

  @Override
  public List<Option> options() {
    return Reading.optionsWith(
        FIELDS,
        HIDE_STACKS,
        NANOSECONDS,
        RELATIVE_TIME,
        DELTA_TIME,
        FULL_PATHS,
        Filters.COMMS,
        Filters.PID,
        Filters.TID,
        Filters.CPU,
        Filters.TIME);
  }

  @Override
  public String examples() {
    return """
        unspool script | stackcollapse-perf.pl
        unspool script -F tid,time,ip,sym,end
        """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    Script.Style style =
        new Script.Style(
            new FieldChoice(arguments.values(FIELDS)),
            clock(arguments),
            !arguments.has(HIDE_STACKS),
            arguments.has(FULL_PATHS));
    Reading reading = new Reading(arguments, console);
    Script script =
        new Script(
            console.out(), reading.analysis().header(), reading.names(Demangler.Form.NAME), style);
    SampleFilter filter = Filters.withComms(arguments, reading.analysis().header());
    StackOptions stacks = reading.stackOptions();
    reading.run(script.needsStacks() ? stacks : StackOptions.NONE, filter, script, true);
    return 0;
  }

  private static Clock clock(Arguments arguments) {
    Clock.Zero zero = arguments.has(RELATIVE_TIME) ? Clock.Zero.FIRST_LINE : Clock.Zero.BOOT;
    return new Clock(
        arguments.has(NANOSECONDS), arguments.has(DELTA_TIME) ? Clock.Zero.PREVIOUS_LINE : zero);
  }
}
