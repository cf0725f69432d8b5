package dev.unspool.cli.command;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.Filters;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.reading.Reading;
import dev.unspool.cli.terminal.Console;
import dev.unspool.perfdata.Event;
import dev.unspool.pipeline.Explanation;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.profile.Analysis;
import dev.unspool.profile.StackHealth;
import dev.unspool.view.stacks.CutSite;
import dev.unspool.view.stacks.StacksJson;
import dev.unspool.view.stacks.StacksText;
import java.util.List;

final class StacksCommand implements Command {
  private static final Option JSON = Option.flag(LONG_ONLY, "json", "print JSON");
  private static final Option EXPLAIN =
      Option.maybeValued(
          LONG_ONLY,
          "explain",
          "N",
          "print each step of the Nth sample's walk (the first cut one)");

  @Override
  public List<Option> options() {
    return InputOptions.optionsWith(
        JSON, EXPLAIN, Filters.COMMS, Filters.PID, Filters.TID, Filters.CPU, Filters.TIME);
  }

  @Override
  public String examples() {
    return """
    unspool stacks
    unspool stacks -i old.data --join --json
    """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    Reading reading = new Reading(arguments, console);
    Analysis analysis = reading.analysis();
    SampleFilter filter = Filters.selection(arguments).filter(analysis.header());
    if (arguments.has(EXPLAIN)) {
      explain(arguments, reading, filter, console);
      return 0;
    }
    StackHealth health = new StackHealth(analysis.frames());
    reading.run(reading.stackOptions(), filter, health, false);
    List<Event> events = analysis.header().events().all();
    List<CutSite> places = CutSite.of(health, reading.plainNames());
    if (arguments.has(JSON)) {
      StacksJson.print(events, health, places, console.out());
    } else {
      StacksText.print(events, health, places, console.out());
    }
    return 0;
  }

  private static void explain(
      Arguments arguments, Reading reading, SampleFilter filter, Console console) {
    boolean isNumbered = !arguments.value(EXPLAIN, "").isEmpty();
    long wanted =
        isNumbered ? arguments.number(EXPLAIN, 1, Long.MAX_VALUE, 1) : Explanation.FIRST_CUT;
    Explanation explanation = new Explanation(reading.analysis().header(), wanted);
    reading.run(reading.stackOptions(), filter, explanation, false);
    if (explanation.lines().isEmpty()) {
      throw new Failure(
          isNumbered
              ? "there is no sample " + wanted
              : "no stack is cut; name a sample, as in --explain 1");
    }
    explanation.lines().forEach(line -> console.out().name(line).put('\n'));
  }
}
