package dev.unspool.cli.command;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.Reading;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Destination;
import dev.unspool.exchange.Export;
import dev.unspool.exchange.Format;
import dev.unspool.exchange.ThreadGrouping;
import dev.unspool.input.AggregateOptions.Extra;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Names;
import dev.unspool.symbol.demangle.Demangler;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.StringJoiner;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

final class ExportCommand implements Command {
  private static final Option FORMAT = Option.valued(LONG_ONLY, "format", "NAME", formats());
  private static final Option OUTPUT =
      Option.valued('o', "output", "FILE", "where to write (standard output); .gz compresses");
  private static final Option THREADS =
      Option.valued(
          LONG_ONLY, "threads", "HOW", "keep them apart by id or name, or have them merged");

  @Override
  public List<Option> options() {
    return Reading.optionsWith(FORMAT, OUTPUT, THREADS);
  }

  @Override
  public String examples() {
    return """
    unspool export > stacks.folded
    unspool export -o profile.pb.gz
    unspool export --format firefox -o profile.json.gz
    unspool export -o profile.speedscope.json --threads merged
    unspool export -i perf-script.txt.gz --format csv
    """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    Destination file = new Destination(arguments.value(OUTPUT, Destination.STANDARD_OUTPUT));
    Format format = format(arguments.value(FORMAT), file);
    if (format == Format.PPROF) {
      file.refuseTerminal("pprof's format", console);
    }
    ThreadGrouping threads = threads(arguments, format);
    Reading reading = new Reading(arguments, console);
    Aggregate aggregate = format.hasTime() ? reading.load(Extra.TIMELINE) : reading.load();
    reading.requireSamples(aggregate, "export");
    Names names = reading.names(aggregate, Demangler.Form.NAME);
    names.nameAhead();
    Export export = new Export(aggregate, names, threads);
    if (file.endsIn(".gz") && format != Format.PPROF) { // which is always compressed
      file.write(out -> compress(format, export, out), console);
    } else {
      file.write(out -> format.write(export, out), console);
    }
    if (format == Format.FOLDED && aggregate.sampledMetrics().size() > 1) {
      console.tell("each event's stacks have a root of their own; -e chooses one event");
    }
    reading.warn(aggregate);
    return 0;
  }

  private static void compress(Format format, Export export, OutputStream out) throws IOException {
    try (OutputStream packed = new GZIPOutputStream(out, 1 << 16)) {
      format.write(export, packed);
    }
  }

  private static Format format(@Nullable String named, Destination file) {
    if (named == null) {
      Format implied = file.isStandardOutput() ? Format.FOLDED : Format.ofFile(file.name());
      if (implied == null) {
        throw new Failure(
            "the name " + file.name() + " tells no format; give " + FORMAT + " " + formats());
      }
      return implied;
    }
    for (Format format : Format.values()) {
      if (format.label().equals(named)) {
        return format;
      }
    }
    throw new Failure(FORMAT + " " + named + ": " + formats() + " is due");
  }

  private static String formats() {
    StringJoiner labels = new StringJoiner("|");
    for (Format format : Format.values()) {
      labels.add(format.label());
    }
    return labels.toString();
  }

  private static ThreadGrouping threads(Arguments arguments, Format format) {
    String how = arguments.value(THREADS);
    return how == null
        ? format.usualThreads()
        : switch (how) {
          case "id" -> ThreadGrouping.ID;
          case "name" -> ThreadGrouping.NAME;
          case "merged" -> ThreadGrouping.MERGED;
          default -> throw new Failure(THREADS + " " + how + ": id, name or merged is due");
        };
  }
}
