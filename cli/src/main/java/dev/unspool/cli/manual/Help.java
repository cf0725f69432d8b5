package dev.unspool.cli.manual;

import dev.unspool.cli.options.Option;
import dev.unspool.view.Output;
import java.util.List;

/** The texts of {@code --help}. */
public final class Help {
  static final String SUMMARY = "a call-stack profiler that reads and writes perf.data";
  static final String EXAMPLES =
      """
      unspool run -- ./server            record it, then show where the time went
      unspool record -g -- ./server      write perf.data, with whole stacks
      unspool report --no-children       the hottest functions and their callers
      unspool script -i old.data         each sample, of any perf.data
      """;

  private static final int OPTION_WIDTH = 28;

  private Help() {}

  public static void overview(List<Usage> commands, Output out) {
    out.line("unspool: " + SUMMARY + "\n");
    out.line("usage: unspool COMMAND [OPTIONS]\n");
    for (Usage command : commands) {
      out.spaces(2).text(command.name(), -14).line(command.summary());
    }
    out.line("\nexamples:").text(EXAMPLES.indent(2));
    out.line("\n`unspool COMMAND --help` lists a command's options.");
  }

  public static void of(Usage command, Output out) {
    out.line("unspool " + command.name() + ": " + command.summary() + "\n");
    out.line(("usage: unspool " + command.name() + " " + command.arguments()).strip());
    out.text(command.options().isEmpty() ? "" : "\n");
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
