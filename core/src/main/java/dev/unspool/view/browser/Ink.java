package dev.unspool.view.browser;

import dev.unspool.base.Text;
import dev.unspool.view.Shares;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/** Builds a line of the screen. Whatever text it is given stays text. */
final class Ink {
  static final int SHARE_WIDTH = 7;

  private static final double HOT = 5;
  private static final double WARM = 0.5;

  private final AttributedStringBuilder line = new AttributedStringBuilder();

  Ink text(String text) {
    return text(text, AttributedStyle.DEFAULT);
  }

  Ink bold(String text) {
    return text(text, AttributedStyle.BOLD);
  }

  Ink text(String text, AttributedStyle style) {
    line.append(Text.printable(text), style);
    return this;
  }

  /** Cut or padded to a width. */
  Ink left(String text, int width) {
    AttributedString shown = new AttributedString(Text.printable(text));
    int end = line.columnLength() + width;
    if (shown.columnLength() > width) {
      line.append(shown.columnSubSequence(0, Math.max(0, width - 1))).append('~');
    } else {
      line.append(shown);
    }
    return spaces(end - line.columnLength());
  }

  Ink right(String text, int width) {
    return spaces(width - text.length()).text(text);
  }

  Ink spaces(int count) {
    return text(" ".repeat(Math.max(0, count)));
  }

  Ink share(long part, long whole, int width) {
    double percent = Shares.percent(part, whole);
    AttributedStyle style = AttributedStyle.DEFAULT;
    if (percent > WARM) {
      style = style.foreground(percent >= HOT ? AttributedStyle.RED : AttributedStyle.GREEN);
    }
    String text = Shares.text(part, whole);
    return spaces(width - text.length()).text(text, style);
  }

  int length() {
    return line.columnLength();
  }

  AttributedString done() {
    return line.toAttributedString();
  }
}
