package dev.unspool.cli.command;

import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.terminal.Console;
import java.util.List;

/** A subcommand. {@link Commands} lists them. */
public interface Command {
  /** What follows the options in its usage line. If this is empty, nothing may. */
  default String operands() {
    return "";
  }

  /** Whether options may follow its operands, as they cannot where those are a command line. */
  default boolean allowsLateOptions() {
    return false;
  }

  List<Option> options();

  /** The options of perf's command of this name that are not among {@link #options}. */
  default String lacking() {
    return "";
  }

  /** Lines for its help. */
  String examples();

  /** The profiles that it reads, which {@code -o} must not replace. */
  default List<String> inputs(Arguments arguments) {
    return options().contains(InputOptions.INPUT)
        ? List.of(InputOptions.inputOf(arguments))
        : List.of();
  }

  /** Gives the exit status, or throws {@link dev.unspool.base.Failure}. */
  int run(Arguments arguments, Console console);
}
