package dev.unspool.cli.manual;

import dev.unspool.cli.options.Option;
import java.util.List;
import java.util.Locale;

/** Pages in the markup of man(7). They have no date, so that every build gives the same bytes. */
public final class ManualPages {
  private static final String DESCRIPTION =
      """
      .SH DESCRIPTION
      unspool samples programs and shows where their time goes.
      It needs no frame pointers, and its stacks are whole and true or say why not.
      Its commands take perf's options and print perf's layouts.
      A command or an option of perf's that it lacks is refused by name.
      Linked or copied as \\fBperf\\fR, it serves the programs that call perf.
      """;

  private static final String CLOSING =
      """
      .SH ENVIRONMENT
      .TP 4
      .B UNSPOOL_JAVA_OPTIONS
      Options for unspool's own JVM, such as \\-Xmx16g.
      JAVA_TOOL_OPTIONS and its kin reach only the recorded command.
      .TP 4
      .B UNSPOOL_CACHE_SIZE
      The MiB that \\(ti/.cache/unspool/names may hold (1024). 0 turns that cache off.
      .TP 4
      .B PERF_BUILDID_DIR
      The folder with copies of recorded binaries, in place of \\(ti/.debug.
      .SH EXIT STATUS
      0 on success, and 1 after an error.
      \\fBrecord\\fR and \\fBrun\\fR pass on the status of the recorded command.
      .SH SEE ALSO
      The manual, in the folder \\fIshare/doc/unspool\\fR of the installation.
      """;

  private ManualPages() {}

  public static String overview(List<Usage> commands, String version) {
    StringBuilder page = start("unspool", Help.SUMMARY, version);
    page.append(".B unspool\n[\\-\\-no\\-pager] COMMAND [OPTIONS]\n.br\n");
    page.append(".B unspool\n\\-\\-help | \\-\\-version\n");
    page.append(DESCRIPTION).append(".SH COMMANDS\n");
    for (Usage command : commands) {
      page.append(".TP 4\n.BR unspool\\-").append(escape(command.name())).append(" (1)\n");
      page.append(lines(command.summary()));
    }
    return page.append(examples(Help.EXAMPLES)).append(CLOSING).toString();
  }

  public static String of(Usage command, String version) {
    StringBuilder page = start("unspool-" + command.name(), command.summary(), version);
    page.append(".B unspool ").append(escape(command.name())).append('\n');
    page.append(lines(command.arguments()));
    page.append(command.options().isEmpty() ? "" : ".SH OPTIONS\n");
    for (Option option : command.options()) {
      page.append(".TP 4\n\\fB").append(escape(option.synopsis().strip())).append("\\fR\n");
      page.append(lines(option.help()));
    }
    page.append(examples(command.examples()));
    return page.append(".SH SEE ALSO\n.BR unspool (1)\n").toString();
  }

  private static StringBuilder start(String name, String summary, String version) {
    return new StringBuilder(
        """
        .TH %s 1 "" "unspool %s" "unspool manual"
        .nh
        .ad l
        .SH NAME
        %s \\- %s
        .SH SYNOPSIS
        """
            .formatted(name.toUpperCase(Locale.ROOT), version, escape(name), escape(summary)));
  }

  private static String examples(String text) {
    return ".SH EXAMPLES\n.nf\n" + lines(text) + ".fi\n";
  }

  /** A line that begins with a dot would be a request. */
  private static String lines(String text) {
    StringBuilder lines = new StringBuilder();
    text.lines().forEach(line -> lines.append("\\&").append(escape(line)).append('\n'));
    return lines.toString();
  }

  /** Keeps the characters as they are typed, which a typesetter would beautify. */
  private static String escape(String text) {
    return text.replace("\\", "\\e")
        .replace("-", "\\-")
        .replace("'", "\\(aq")
        .replace("`", "\\(ga")
        .replace("~", "\\(ti")
        .replace("^", "\\(ha");
  }
}
