package dev.unspool.view.browser;

import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** One of the browser's screens: a list of lines with a cursor, under a title. */
abstract class Pane {
  final Browser browser;

  /** The line that is chosen, and the first that is visible. */
  int cursor;

  int top;
  private int height = 1;
  private boolean isCentring;

  Pane(Browser browser) {
    this.browser = browser;
  }

  /** Catches up with the profile and the screen, before anything else is asked. */
  abstract void update(int width);

  abstract String title();

  abstract int size();

  abstract AttributedString line(int index, int width);

  /** Its most useful keys. */
  abstract String hints();

  /** False for a key that means nothing here. */
  abstract boolean press(String key);

  @Nullable AttributedString heading(int width) {
    return null;
  }

  /** More about the chosen line. */
  String detail() {
    return "";
  }

  /** Whether a live profile must stay as it is meanwhile. */
  boolean holdsProfile() {
    return false;
  }

  /** Without a cursor, the arrows scroll. */
  boolean hasCursor() {
    return true;
  }

  /** Scrolls so that the cursor is among so many lines. */
  final void fit(int lines) {
    height = Math.max(1, lines);
    top = isCentring ? cursor - height / 2 : top;
    isCentring = false;
    int lastTop = Math.max(0, size() - height);
    cursor = Math.clamp(cursor, 0, hasCursor() ? Math.max(0, size() - 1) : lastTop);
    top = hasCursor() ? Math.min(Math.clamp(top, cursor - height + 1, cursor), lastTop) : cursor;
    top = Math.max(0, top);
  }

  /** Chooses a line, and puts it in the middle. */
  final void centre(int index) {
    cursor = index;
    isCentring = true;
  }

  final boolean move(String key) {
    switch (key) {
      case "Up" -> cursor--;
      case "Down" -> cursor++;
      case "PageUp", "b" -> turn(-height);
      case "PageDown", " " -> turn(height);
      case "Home", "g" -> cursor = 0;
      case "End", "G" -> cursor = size();
      default -> {
        return false;
      }
    }
    fit(height);
    return true;
  }

  private void turn(int lines) {
    cursor += lines;
    top += lines;
  }
}
