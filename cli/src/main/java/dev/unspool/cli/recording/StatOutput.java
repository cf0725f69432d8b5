package dev.unspool.cli.recording;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Inheritance;
import dev.unspool.linux.Descriptor;
import dev.unspool.linux.Host;
import dev.unspool.linux.SystemError;
import dev.unspool.stat.Aggregation;
import dev.unspool.stat.CsvLayout;
import dev.unspool.stat.JsonLayout;
import dev.unspool.stat.Numerals;
import dev.unspool.stat.StatLayout;
import dev.unspool.stat.TableLayout;
import java.util.List;
import java.util.function.Consumer;

/** The options of {@code stat} that say how and where counts are printed. */
public final class StatOutput {
  private static final Option SEPARATOR =
      Option.valued('x', "field-separator", "TEXT", "print fields with this between them");
  private static final Option JSON = Option.flag('j', "json-output", "print a JSON object a line");
  private static final Option TABLE =
      Option.flag(LONG_ONLY, "table", "with -r, show each run's time");
  private static final Option CLEAR =
      Option.flag(LONG_ONLY, "interval-clear", "clear the screen before each interval");
  private static final Option NO_CSV_SUMMARY =
      Option.flag(LONG_ONLY, "no-csv-summary", "with -x, do not mark the lines of --summary");
  private static final Option THOUSANDS =
      Option.flag('B', "big-num", "separate thousands as the locale does (on)");
  private static final Option FILE =
      Option.valued('o', "output", "FILE", "where to write, instead of standard error");
  private static final Option APPEND = Option.flag(LONG_ONLY, "append", "add to that file");
  private static final Option DESCRIPTOR =
      Option.valued(LONG_ONLY, "log-fd", "N", "write to this descriptor");
  public static final Option QUIET = Option.flag(LONG_ONLY, "quiet", "print errors only");

  static final List<Option> OPTIONS =
      List.of(
          SEPARATOR,
          JSON,
          TABLE,
          CLEAR,
          NO_CSV_SUMMARY,
          THOUSANDS,
          FILE,
          APPEND,
          DESCRIPTOR,
          QUIET);

  private StatOutput() {}

  public static StatLayout layout(Arguments arguments, Aggregation aggregation) {
    arguments.forbidBoth(SEPARATOR, JSON);
    String separator = arguments.value(SEPARATOR);
    if (arguments.has(TABLE) && arguments.number(StatOptions.REPEAT, 0, Integer.MAX_VALUE, 1) < 2) {
      throw new Failure(TABLE + " needs -r with 2 runs or more");
    } else if (separator != null && separator.isEmpty()) {
      throw new Failure(SEPARATOR + " needs some text, such as a comma");
    } else if (separator != null) {
      boolean marksSummary = arguments.has(StatOptions.INTERVAL) && !arguments.has(NO_CSV_SUMMARY);
      return new CsvLayout(aggregation, separator.equals("\\t") ? "\t" : separator, marksSummary);
    } else if (arguments.has(JSON)) {
      return new JsonLayout(aggregation);
    }
    String thousands = arguments.isOn(THOUSANDS, true) ? Host.thousandsSeparator() : "";
    TableLayout.Extra extra =
        arguments.has(TABLE)
            ? TableLayout.Extra.RUN_TABLE
            : arguments.has(CLEAR) ? TableLayout.Extra.CLEARING : TableLayout.Extra.NONE;
    return new TableLayout(aggregation, new Numerals(Host.decimalPoint(), thousands), extra);
  }

  /** A file is made at once, so that a wrong name costs no run. It stays open until we end. */
  public static Consumer<String> destination(Arguments arguments, Console console) {
    arguments.forbidBoth(FILE, DESCRIPTOR);
    String path = arguments.value(FILE, "-");
    String number = arguments.value(DESCRIPTOR, "0"); // which to perf means standard error too
    if (arguments.has(QUIET)) {
      return _ -> {};
    } else if (!number.equals("0")) {
      Descriptor descriptor = Inheritance.descriptor(number, DESCRIPTOR);
      return text -> write(descriptor, text, "to descriptor " + number);
    } else if (path.equals("-")) {
      return console::writeError;
    }
    try {
      Descriptor file = Descriptor.create(path, arguments.has(APPEND));
      write(file, "# started on " + Host.timeOfDay() + "\n", path);
      return text -> write(file, text, path);
    } catch (SystemError error) {
      throw new Failure("cannot write " + path + ": " + error.getMessage());
    }
  }

  private static void write(Descriptor descriptor, String text, String name) {
    try {
      descriptor.write(Text.encode(text));
    } catch (SystemError error) {
      throw new Failure("cannot write " + name + ": " + error.getMessage());
    }
  }
}
