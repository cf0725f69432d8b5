package dev.unspool.view.browser;

import dev.unspool.profile.Aggregate;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.Output;
import dev.unspool.view.stacks.CutSite;
import dev.unspool.view.stacks.StacksText;
import java.util.List;
import java.util.function.Consumer;

/** The browser's pages of text. */
final class Pages {
  private static final String LIVE_KEYS =
      """
      While sampling
        f        freeze the picture, or let it go on
        s        save the latest samples as a recording
        z        start each picture from nothing, or let old samples fade

      """;

  private static final String KEYS =
      """
      In the table
        + e      open or close one level, or all levels; Right and Left do too
        E C      open or close all rows
        c        the function between its callers and its callees
        a        annotate the function
        Enter    a menu for this line
        /        only functions with this in their name
        t d k    zoom into or out of this thread, this binary, the kernel
        Esc      zoom out
        Tab      the next event
        o        order by the cost of a function itself, or with its children
        v        open rows into their callers, or into their callees
        H        each key within the one before it
        F        shares of what is shown, or of all
        L        hide what is below a percentage

      In an annotation
        Tab H    the next hottest line, the hottest
        s        source and instructions, source alone, instructions alone
        / n      find a text, find it again
        M        AT&T's syntax or Intel's
        Right Left  scroll

      Anywhere
        Up Down PgUp PgDn Space Home End
        w        how stacks end, why some are cut, and which files are missing
        i        the recording's header
        P        print these lines to perf.hist.N
        q Esc    back; q in the table quits, and so do Q and Ctrl-C anywhere
      """;

  private Pages() {}

  static Pane help(Browser browser, boolean isLive) {
    return new TextPane(browser, "Keys", ((isLive ? LIVE_KEYS : "") + KEYS).lines().toList());
  }

  static Pane stacks(Browser browser) {
    Aggregate aggregate = browser.profile().aggregate();
    PrintedLines printed = new PrintedLines();
    List<CutSite> places =
        CutSite.of(aggregate.health(), aggregate.names(Demangler.Form.SHORT, false));
    StacksText.print(aggregate.metrics(), aggregate.health(), places, printed.out);
    for (String note : browser.profile().notes().get()) {
      printed.out.put('\n').line(note);
    }
    return new TextPane(browser, "The stacks of " + aggregate.title(), printed.lines());
  }

  static Pane header(Browser browser) {
    Consumer<Output> header = browser.profile().header();
    PrintedLines printed = new PrintedLines();
    header.accept(printed.out);
    return new TextPane(
        browser, "The header of " + browser.profile().aggregate().title(), printed.lines());
  }
}
