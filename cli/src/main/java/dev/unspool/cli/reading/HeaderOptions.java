package dev.unspool.cli.reading;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.terminal.Console;
import dev.unspool.input.Input;
import dev.unspool.perfdata.PerfData;
import dev.unspool.view.Output;
import dev.unspool.view.header.HeaderPrinter;
import java.io.IOException;
import java.nio.file.Files;
import java.time.Instant;
import java.util.List;

/** The options with which {@code report} and {@code script} describe the recording. */
public final class HeaderOptions {
  public static final Option HEADER =
      Option.flag(LONG_ONLY, "header", "first describe the recording and its machine");
  private static final Option HEADER_ONLY = Option.flag(LONG_ONLY, "header-only", "only that");
  private static final Option TOPOLOGY =
      Option.flag('I', "show-info", "add CPUs, caches and memory to the header");

  public static final List<Option> ALL = List.of(HEADER, HEADER_ONLY, TOPOLOGY);

  private HeaderOptions() {}

  /** Prints the header if it is asked for. True if the command has nothing more to do. */
  public static boolean printIsAll(Arguments arguments, Input input, Console console) {
    if (arguments.has(HEADER) || arguments.has(HEADER_ONLY)) {
      print(arguments, input, console.out());
      console.out().flush();
    }
    return arguments.has(HEADER_ONLY);
  }

  public static void print(Arguments arguments, Input input, Output out) {
    new HeaderPrinter(input.recording().analysis().header(), out)
        .print(timeOf(InputOptions.inputOf(arguments)), arguments.has(TOPOLOGY));
  }

  private static Instant timeOf(String input) {
    try {
      return Files.getLastModifiedTime(PerfData.pathOf(input)).toInstant();
    } catch (IOException gone) {
      return Instant.now();
    }
  }
}
