package dev.unspool.view.browser;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.view.report.Report;
import java.io.IOError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;
import org.jspecify.annotations.Nullable;

/** Shows a profile on the terminal. Each {@link Pane} lies on the one from which it was opened. */
public final class Browser {
  /** How soon a change of size, or the end of a live profile, is noticed. */
  private static final long POLL_MILLIS = 100;

  /** A line of text that the user is typing. */
  private record Prompt(
      String label, String before, StringBuilder typed, Consumer<String> listener) {}

  private final Screen screen;
  private final boolean hasColour;
  private final ArrayDeque<Pane> panes = new ArrayDeque<>();
  private final @Nullable LiveProfile live;
  private BrowsedProfile profile;
  private @Nullable Prompt prompt;
  private String message = "";
  private boolean isFrozen;
  private int width = 80;

  private Browser(
      Screen screen, BrowsedProfile profile, @Nullable LiveProfile live, Report.Options options) {
    this.screen = screen;
    this.profile = profile;
    this.live = live;
    hasColour = options.has(Report.Flag.COLOUR);
  }

  /** For a caller that has yet to read its profile, so that the two go on side by side. */
  public static void prepare() {
    Screen.prepare();
  }

  /** Returns when the user leaves, or a live profile ends. */
  public static void show(
      BrowsedProfile profile, @Nullable LiveProfile live, Report.Options options) {
    try (Screen screen = new Screen()) {
      Browser browser = new Browser(screen, profile, live, options);
      browser.open(new TablePane(browser, options));
      browser.run();
    } catch (IOError problem) {
      throw new Failure("cannot use this terminal (" + problem.getMessage() + "); try --stdio");
    }
  }

  private void run() {
    for (boolean hasChanged = true; !panes.isEmpty() && (live == null || !live.hasEnded()); ) {
      if (live != null && live.millisLeft() <= 0) {
        BrowsedProfile next = live.next();
        profile = isFrozen || panes.getLast().holdsProfile() ? profile : next;
        hasChanged = true;
      }
      if ((hasChanged || screen.isStale()) && !screen.hasInput()) {
        screen.draw(this::picture);
        hasChanged = false;
      }
      String key = screen.read(POLL_MILLIS);
      if (key.equals(Screen.END)) {
        return;
      } else if (!key.equals(Screen.NO_KEY)) {
        handle(key);
        hasChanged = true;
      }
    }
  }

  private void handle(String key) {
    message = "";
    try {
      if (prompt != null) {
        type(prompt, key);
      } else {
        press(key);
      }
    } catch (Failure failure) {
      message = failure.message().replace('\n', ' ');
    }
  }

  void press(String key) {
    Pane pane = panes.getLast();
    pane.update(width);
    if (pane.press(key) || pane.move(key) || (live != null && pressLive(live, key))) {
      return;
    }
    switch (key) {
      case "q" -> close();
      case "Q" -> panes.clear();
      case "Escape", "Backspace" -> {
        if (panes.size() > 1) {
          close();
        } else {
          tell("q quits");
        }
      }
      case "?", "h", "F1" -> open(Pages.help(this, live != null));
      case "w" -> open(Pages.stacks(this));
      case "i" -> open(Pages.header(this));
      case "P" -> print(pane);
      case "\f" -> screen.invalidate();
      default -> tell("? lists the keys");
    }
  }

  private boolean pressLive(LiveProfile source, String key) {
    switch (key) {
      case "f" -> isFrozen = !isFrozen;
      case "z" ->
          tell(source.toggleZeroing() ? "each picture starts from nothing" : "old samples fade");
      case "s" -> tell(source.save());
      default -> {
        return false;
      }
    }
    return true;
  }

  private void type(Prompt open, String key) {
    StringBuilder typed = open.typed();
    switch (key) {
      case "Enter" -> prompt = null;
      case "Escape" -> {
        prompt = null;
        typed.replace(0, typed.length(), open.before());
      }
      case "Backspace" ->
          typed.setLength(typed.isEmpty() ? 0 : typed.offsetByCodePoints(typed.length(), -1));
      default -> typed.append(key.length() == 1 && key.charAt(0) >= ' ' ? key : "");
    }
    open.listener().accept(typed.toString());
  }

  /** As perf does, into the first perf.hist.N that is free. */
  private void print(Pane pane) {
    List<String> lines = new ArrayList<>();
    for (int index = 0; index < pane.size(); index++) {
      lines.add(pane.line(index, Short.MAX_VALUE).toString().stripTrailing());
    }
    Path path = Text.path("perf.hist.0");
    for (int number = 1; Files.exists(path); number++) {
      path = Text.path("perf.hist." + number);
    }
    try {
      Files.write(
          path, Text.encode(String.join("\n", lines) + "\n"), StandardOpenOption.CREATE_NEW);
      tell("wrote " + path.getFileName());
    } catch (IOException problem) {
      throw new Failure("cannot write " + path.getFileName(), problem);
    }
  }

  private List<AttributedString> picture(int columns, int rows) {
    width = columns;
    Pane pane = panes.getLast();
    pane.update(width);
    List<AttributedString> lines = new ArrayList<>();
    String status = live == null ? "" : isFrozen ? " FROZEN" : " " + live.status();
    lines.add(reversed(new Ink().left(pane.title(), width - status.length()).text(status).done()));
    AttributedString heading = pane.heading(width);
    if (heading != null) {
      lines.add(new AttributedString(heading.toString(), AttributedStyle.BOLD));
    }
    int end = rows - 2;
    pane.fit(end - lines.size());
    for (int index = pane.top; lines.size() < end; index++) {
      AttributedString line =
          index < pane.size() ? pane.line(index, width) : AttributedString.EMPTY;
      boolean isChosen = index == pane.cursor && pane.hasCursor() && index < pane.size();
      lines.add(
          isChosen ? reversed(line) : hasColour ? line : new AttributedString(line.toString()));
    }
    lines.add(
        message.isEmpty()
            ? new Ink().left(pane.detail(), width).done()
            : new Ink().bold(message).done());
    lines.add(
        prompt != null
            ? new Ink()
                .bold(prompt.label())
                .text(prompt.typed().toString())
                .text(" ", AttributedStyle.INVERSE)
                .done()
            : reversed(new Ink().text(pane.hints()).done()));
    return lines;
  }

  private AttributedString reversed(AttributedString line) {
    return new AttributedString(
        line + " ".repeat(Math.max(0, width - line.columnLength())), AttributedStyle.INVERSE);
  }

  BrowsedProfile profile() {
    return profile;
  }

  boolean isLive() {
    return live != null;
  }

  /** A pane that fails to show anything is not opened. */
  void open(Pane pane) {
    pane.update(width);
    panes.add(pane);
  }

  void close() {
    panes.removeLast();
  }

  void tell(String text) {
    message = text;
  }

  /** {@code listener} hears of the text at each key, and of {@code before} if the user gives up. */
  void ask(String label, String before, Consumer<String> listener) {
    prompt = new Prompt(label, before, new StringBuilder(), listener);
  }
}
