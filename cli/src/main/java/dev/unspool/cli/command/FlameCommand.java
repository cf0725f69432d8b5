package dev.unspool.cli.command;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.Filters;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.reading.Reading;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Destination;
import dev.unspool.input.AggregateOptions.Extra;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Names;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.annotate.Sources;
import dev.unspool.view.flame.Page;
import dev.unspool.view.flame.Picture;
import dev.unspool.view.flame.SourceLines;
import java.util.List;

final class FlameCommand implements Command {
  private static final Option OUTPUT =
      Option.valued(
          'o', "output", "FILE", "the page (flame.html; - for stdout), or FILE.svg for a picture");
  private static final Option TITLE =
      Option.valued(LONG_ONLY, "title", "TEXT", "the heading (the input's name)");
  private static final Option SOURCE =
      Option.flag(LONG_ONLY, "source", "copy the source lines that have samples into the page");
  private static final Option SOURCE_DIR =
      Option.valued(LONG_ONLY, "source-dir", "DIR", "the same, and look here first (repeatable)");

  @Override
  public List<Option> options() {
    return Reading.optionsWith(OUTPUT, TITLE, SOURCE, SOURCE_DIR);
  }

  @Override
  public String examples() {
    return """
    unspool flame                          perf.data as flame.html
    unspool flame --source -o server.html  with each function's hot lines
    unspool flame --focus parse -o bug.svg
    """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    Destination output = new Destination(arguments.value(OUTPUT, "flame.html"));
    boolean isPicture = output.endsIn(".svg");
    List<String> folders = InputOptions.paths(arguments, SOURCE_DIR);
    boolean hasSource = arguments.isOn(SOURCE, !folders.isEmpty());
    if (!isPicture && !output.takesPage()) {
      throw new Failure("-o " + output.name() + ": a flame graph is written as .html or .svg");
    } else if (isPicture && hasSource) {
      throw new Failure("a picture has no source lines; write a page, as in -o flame.html");
    }
    Reading reading = new Reading(Filters.folding(arguments), console);
    Aggregate aggregate = isPicture ? reading.load() : reading.load(Extra.TIMELINE);
    reading.requireSamples(aggregate, "draw");
    List<Metric> metrics = aggregate.sampledMetrics();
    String title = arguments.value(TITLE, Text.baseName(aggregate.title()));
    Names names = reading.names(aggregate, Demangler.Form.NAME);
    names.nameAhead();
    Metric first = metrics.getFirst();
    if (isPicture) {
      output.write(out -> new Picture(aggregate, first, names, out).write(title), console);
    } else {
      SourceLines lines = hasSource ? sourceLines(reading, folders, console) : null;
      output.write(Page.of(title, aggregate, names, lines)::write, console);
    }
    reading.warn(aggregate);
    if (!output.isStandardOutput()) {
      boolean leavesOut = isPicture && metrics.size() > 1;
      console.tell(
          "wrote "
              + output.name()
              + (leavesOut ? " of " + first.name() + "; -e chooses another event" : ""));
    }
    return 0;
  }

  private static SourceLines sourceLines(Reading reading, List<String> folders, Console console) {
    Sources sources = new Sources(reading.input(), folders);
    if (sources.areConfined() && folders.isEmpty()) {
      console.tell(Sources.CONFINED + "; name the sources' folder with --source-dir");
    }
    return new SourceLines(sources);
  }
}
