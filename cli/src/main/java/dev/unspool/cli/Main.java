package dev.unspool.cli;

import dev.unspool.base.Failure;
import dev.unspool.cli.command.Command;
import dev.unspool.cli.command.Commands;
import dev.unspool.cli.manual.Help;
import dev.unspool.cli.options.Alternatives;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.BuildOptions;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.options.OptionParser;
import dev.unspool.cli.options.Version;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Destination;
import dev.unspool.cli.terminal.Environment;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Picks the command, and turns whatever ends it into a message and an exit status. */
public final class Main {
  private static final int FAILED = 1;
  private static final Option HELP = Option.flag('h', "help", "");
  private static final String PERF_COMMANDS =
      " bench buildid-cache c2c check config daemon data ftrace iostat kallsyms kmem kvm kwork"
          + " lock mem probe sched test timechart trace ";
  private static final String PERF_OPTIONS =
      "--buildid-dir --debug --debug-file --debugfs-dir --exec-path --html-path --list-cmds"
          + " --list-opts -p --paginate ";

  private Main() {}

  public static void main(String[] words) {
    String scratch = Environment.variable("TMPDIR"); // which the JVM does not heed
    if (scratch != null && !scratch.isEmpty()) {
      System.setProperty("java.io.tmpdir", scratch);
    }
    // Nothing is left to tidy up, and an orderly exit would first set up the JVM's logging.
    Runtime.getRuntime().halt(run(Environment.arguments(words), new Console()));
  }

  static int run(List<String> words, Console console) {
    int status = 0;
    try {
      status = dispatch(words, console);
      console.out().flush();
      return status;
    } catch (Failure failure) {
      console.tell(failure.message());
    } catch (UncheckedIOException problem) {
      if (Console.isPipe(1)) {
        return status; // its reader has seen enough
      }
      console.tell(
          new Failure("cannot write", Objects.requireNonNull(problem.getCause())).message());
    } catch (OutOfMemoryError _) {
      console.tell("out of memory; allow more, as in UNSPOOL_JAVA_OPTIONS=-Xmx16g");
    } catch (InternalError _) {
      console.tell("a file was cut short while it was being read");
    }
    return FAILED;
  }

  private static int dispatch(List<String> words, Console console) {
    String first = words.isEmpty() ? "help" : words.getFirst();
    List<String> rest = words.isEmpty() ? words : words.subList(1, words.size());
    switch (first) {
      case "--no-pager" -> {
        console.forbidPager();
        return dispatch(rest, console);
      }
      case "help", "--help", "-h" -> {
        if (!rest.isEmpty()) {
          return execute(named(rest.getFirst()), List.of("--help"), console);
        }
        Help.overview(Commands.usages(), console.out());
      }
      case "version", "--version", "-v", "-vv" -> {
        if (!rest.isEmpty() && !rest.equals(List.of("--build-options"))) {
          throw new Failure("version does not support '" + rest.getFirst() + "'");
        }
        console.out().line(Version.line());
        if (!rest.isEmpty() || first.equals("-vv")) {
          BuildOptions.lines().forEach(console.out()::line);
        }
      }
      case "probe" -> throw ProbeRefusal.of(rest);
      default -> {
        return execute(named(first), rest, console);
      }
    }
    return 0;
  }

  static Commands named(String name) {
    for (Commands command : Commands.values()) {
      if (command.label().equals(name)) {
        return command;
      }
    }
    String kind = name.startsWith("-") ? "option" : "command";
    String fault =
        (PERF_COMMANDS + PERF_OPTIONS).contains(" " + name.split("=", 2)[0] + " ")
            ? "perf's " + kind + " '" + name + "' is not supported"
            : "unknown " + kind + " '" + name + "'";
    throw new Failure(
        fault
            + "; "
            + Objects.requireNonNullElse(
                Alternatives.toCommand(name), "`unspool --help` lists the commands"));
  }

  private static int execute(Commands entry, List<String> words, Console console) {
    Command command = entry.create();
    List<Option> options = new ArrayList<>(command.options());
    options.add(HELP);
    Arguments arguments =
        new OptionParser("unspool " + entry.label(), options, command.lacking(), words)
            .parse(command.allowsLateOptions());
    if (arguments.has(HELP)) {
      Help.of(entry.usage(), console.out());
      return 0;
    } else if (command.operands().isEmpty() && !arguments.operands().isEmpty()) {
      boolean takesInput = options.stream().anyMatch(option -> option.name().equals("input"));
      throw new Failure(
          entry.label()
              + " takes no operand, but was given '"
              + arguments.operands().getFirst()
              + (takesInput ? "'; name a recording with -i" : "'"));
    }
    for (Option option : options) {
      if (option.name().equals("output")) {
        Destination output = new Destination(arguments.value(option, Destination.STANDARD_OUTPUT));
        output.spare(command.inputs(arguments), arguments, option);
      }
    }
    return command.run(arguments, console);
  }
}
