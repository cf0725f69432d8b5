package dev.unspool.view.top;

import dev.unspool.base.Text;
import dev.unspool.view.Output;
import dev.unspool.view.browser.BrowsedProfile;
import dev.unspool.view.report.Report;
import java.io.ByteArrayOutputStream;

/** {@code top --stdio}: the first lines of a report, again and again. */
public final class TopText {
  private static final String CLEAR_SCREEN = "\033[H\033[2J";

  private TopText() {}

  /** Returns when sampling has ended. {@code lines} is the most of a table, below its headings. */
  public static void show(LiveSamples live, Report.Options options, int lines, Output out) {
    for (boolean goesOn = true; goesOn; ) {
      goesOn = live.awaitNext();
      BrowsedProfile profile = live.next();
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      Output report = new Output(bytes, out.isTerminal());
      profile.report(options).print(report, profile.names());
      report.flush();

      out.text(out.isTerminal() ? CLEAR_SCREEN : "").line("# Sampling at " + live.status());
      int printed = 0;
      for (String line : Text.decode(bytes.toByteArray()).lines().toList()) {
        printed = line.startsWith("#") ? 0 : printed + 1;
        if (printed <= lines && !line.equals("#")) {
          out.line(line);
        }
      }
      out.flush();
    }
  }
}
