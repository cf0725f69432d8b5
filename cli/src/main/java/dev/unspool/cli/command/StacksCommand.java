package dev.unspool.cli.command;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.analysis.SelectionFilter;
import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.Filters;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.reading.Reading;
import dev.unspool.cli.terminal.Console;
import dev.unspool.perfdata.Header;
import dev.unspool.pipeline.Explanation;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Metric;
import dev.unspool.profile.StackHealth;
import dev.unspool.symbol.demangle.Demangler;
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
    Reading reading = Reading.ofRecording(arguments, console);
    if (arguments.has(EXPLAIN)) {
      explain(arguments, reading, console);
      return 0;
    }
    Aggregate aggregate = reading.load();
    StackHealth health = aggregate.health();
    List<Metric> events = aggregate.metrics();
    List<CutSite> places = CutSite.of(health, aggregate.names(Demangler.Form.SHORT, false));
    if (arguments.has(JSON)) {
      StacksJson.print(events, health, places, console.out());
    } else {
      StacksText.print(events, health, places, console.out());
    }
    return 0;
  }

  private static void explain(Arguments arguments, Reading reading, Console console) {
    boolean isNumbered = !arguments.value(EXPLAIN, "").isEmpty();
    long wanted =
        isNumbered ? arguments.number(EXPLAIN, 1, Long.MAX_VALUE, 1) : Explanation.FIRST_CUT;
    Header header = reading.analysis().header();
    Explanation explanation = new Explanation(header, wanted);
    SampleFilter filter = SelectionFilter.of(Filters.selection(arguments), header);
    var _ = reading.run(reading.stackOptions(), filter, explanation, false);
    if (explanation.lines().isEmpty()) {
      throw new Failure(
          isNumbered
              ? "there is no sample " + wanted
              : "no stack is cut; name a sample, as in --explain 1");
    }
    explanation.lines().forEach(line -> console.out().name(line).put('\n'));
  }
}
