package dev.unspool.cli;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.perfdata.Event;
import dev.unspool.profile.Analysis;
import dev.unspool.profile.StackHealth;
import dev.unspool.view.stacks.Place;
import dev.unspool.view.stacks.StacksJson;
import dev.unspool.view.stacks.StacksText;
import java.util.List;

final class StacksCommand implements Command {
  private static final Option JSON = Option.flag(LONG_ONLY, "json", "print JSON");

  @Override
  public List<Option> options() {
    return Reading.optionsWith(
        JSON, Filters.COMMS, Filters.PID, Filters.TID, Filters.CPU, Filters.TIME);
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
    StackHealth health = new StackHealth(analysis.frames());
    reading.run(
        reading.stackOptions(), Filters.withComms(arguments, analysis.header()), health, false);
    List<Event> events = analysis.header().events().all();
    List<Place> places = Place.of(health, reading.plainNames());
    if (arguments.has(JSON)) {
      StacksJson.print(events, health, places, console.out());
    } else {
      StacksText.print(events, health, places, console.out());
    }
    return 0;
  }
}
