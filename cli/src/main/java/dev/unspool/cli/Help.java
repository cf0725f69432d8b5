package dev.unspool.cli;

import dev.unspool.cli.options.Option;
import dev.unspool.view.Output;

/** The help texts, made from the commands' definitions. */
final class Help {
  private static final int OPTION_WIDTH = 28;

  private Help() {}

  static void overview(Output out) {
    out.line("unspool: a call-stack profiler that reads and writes perf.data\n");
    out.line("usage: unspool COMMAND [OPTIONS]\n");
    for (Commands command : Commands.values()) {
      out.spaces(2).text(command.label(), -14).line(command.summary);
    }
    out.text(
        """

        examples:
          unspool run -- ./server            record it, then show where the time went
          unspool record -g -- ./server      write perf.data, with whole stacks
          unspool report --no-children       the hottest functions and their callers
          unspool script -i old.data         each sample, of any perf.data

        `unspool COMMAND --help` lists a command's options.
        """);
  }

  static void of(Commands entry, Command command, Output out) {
    out.line("unspool " + entry.label() + ": " + entry.summary + "\n");
    out.line(
        ("usage: unspool " + entry.label() + " [OPTIONS] " + command.operands()).strip() + "\n");
    for (Option option : command.options()) {
      String synopsis = option.synopsis();
      out.spaces(2).text(synopsis, -OPTION_WIDTH);
      if (synopsis.length() > OPTION_WIDTH) {
        out.put('\n').spaces(2 + OPTION_WIDTH);
      }
      out.spaces(2).line(option.help().replace("\n", "\n" + " ".repeat(OPTION_WIDTH + 4)));
    }
    out.line("\nexamples:").text(command.examples().indent(2));
  }
}
