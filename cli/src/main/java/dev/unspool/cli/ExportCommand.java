package dev.unspool.cli;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.base.WholeFile;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.exchange.Export;
import dev.unspool.exchange.Format;
import dev.unspool.exchange.Threads;
import dev.unspool.input.Request.Extra;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Names;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.Output;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.StringJoiner;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

final class ExportCommand implements Command {
  private static final String STANDARD_OUTPUT = "-";
  private static final Option FORMAT = Option.valued(LONG_ONLY, "format", "NAME", formats());
  private static final Option OUTPUT =
      Option.valued('o', "output", "FILE", "where to write (standard output); .gz compresses");
  private static final Option THREADS =
      Option.valued(
          LONG_ONLY, "threads", "HOW", "keep them apart by id or name, or have them merged");

  @Override
  public List<Option> options() {
    return Loading.optionsWith(FORMAT, OUTPUT, THREADS);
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
    String file = arguments.value(OUTPUT, STANDARD_OUTPUT);
    Format format = format(arguments.value(FORMAT), file);
    if (format == Format.PPROF && file.equals(STANDARD_OUTPUT) && console.out().isTerminal()) {
      throw new Failure("pprof's format is not for a terminal; name a file with -o");
    }
    Threads threads = threads(arguments, format);
    Loading loading = new Loading(arguments, console);
    Aggregate aggregate = format.hasTime() ? loading.load(Extra.TIMELINE) : loading.load();
    if (aggregate.profile().rowCount() == 0) {
      throw new Failure("there are no samples to export");
    }
    Names names = loading.names(aggregate, Demangler.Form.NAME);
    names.nameAhead();
    Export export = new Export(aggregate, names, threads);
    if (file.equals(STANDARD_OUTPUT)) {
      print(format, export, console.out());
    } else {
      boolean compresses = file.endsWith(".gz") && format != Format.PPROF; // as that always is
      WholeFile.write(file, out -> write(format, export, out, compresses));
    }
    if (format == Format.FOLDED && aggregate.events().size() > 1) {
      console.tell("each event's stacks have a root of their own; -e chooses one event");
    }
    loading.warn(aggregate);
    return 0;
  }

  private static void write(Format format, Export export, OutputStream out, boolean compresses)
      throws IOException {
    try (OutputStream sink = compresses ? new GZIPOutputStream(out, 1 << 16) : out) {
      format.write(export, sink);
    }
  }

  private static void print(Format format, Export export, Output out) {
    try {
      if (out.isTerminal()) {
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        format.write(export, whole);
        Text.decode(whole.toByteArray()).lines().forEach(line -> out.name(line).put('\n').spill());
      } else {
        format.write(export, out.stream());
      }
      out.flush();
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
  }

  private static Format format(@Nullable String named, String file) {
    if (named == null) {
      Format implied = file.equals(STANDARD_OUTPUT) ? Format.FOLDED : Format.ofFile(file);
      if (implied == null) {
        throw new Failure(
            "the name " + file + " tells no format; give " + FORMAT + " " + formats());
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

  private static Threads threads(Arguments arguments, Format format) {
    String how = arguments.value(THREADS);
    return how == null
        ? format.usualThreads()
        : switch (how) {
          case "id" -> Threads.ID;
          case "name" -> Threads.NAME;
          case "merged" -> Threads.MERGED;
          default -> throw new Failure(THREADS + " " + how + ": id, name or merged is due");
        };
  }
}
