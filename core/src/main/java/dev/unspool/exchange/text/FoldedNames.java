package dev.unspool.exchange.text;

import dev.unspool.base.Text;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/**
 * Folded stacks have no quoting of their own. So whatever a reader would take for something else is
 * spelled by its bytes, as in {@code \x3b} for a semicolon, and any other name stays as it is.
 */
final class FoldedNames {
  /** With {@code ]} around an event's name, it is the root of that event's stacks. */
  static final String EVENT = "[event ";

  private static final int MARK_LENGTH = "_[k]".length();
  private static final int ESCAPE_LENGTH = "\\x00".length();

  private FoldedNames() {}

  /** The k, j or i with which other tools end a kernel, generated or inlined function, or 0. */
  static char markOf(String frame) {
    int at = frame.length() - MARK_LENGTH;
    boolean isMarked = at > 0 && frame.startsWith("_[", at) && frame.endsWith("]");
    return isMarked && "kji".indexOf(frame.charAt(at + 2)) >= 0 ? frame.charAt(at + 2) : 0;
  }

  static String unmarked(String frame) {
    return markOf(frame) == 0 ? frame : frame.substring(0, frame.length() - MARK_LENGTH);
  }

  /** Where a final number is set off by a space, which makes it look like a weight, or -1. */
  static int spaceBeforeNumber(String text) {
    int at = text.length() - 1;
    while (at >= 0 && (Digits.isDigit(text.charAt(at)) || text.charAt(at) == '.')) {
      at--;
    }
    return at >= 0 && at < text.length() - 1 && text.charAt(at) == ' ' ? at : -1;
  }

  static String escaped(String name, boolean isLeaf) {
    int beforeNumber = isLeaf ? spaceBeforeNumber(name) : -1;
    StringBuilder out = new StringBuilder(name.length());
    for (int at = 0, point; at < name.length(); at += Character.charCount(point)) {
      point = name.codePointAt(at);
      boolean isLast = at + Character.charCount(point) == name.length();
      if (point == ';'
          || Character.isISOControl(point)
          || Character.getType(point) == Character.SURROGATE
          || (point == '\\' && isEscape(name, at))
          || at == beforeNumber
          || ((at == 0 || isLast) && Character.isWhitespace(point))
          || point == '\u00a0'
          || (at == 0 && (point == '#' || point == '\ufeff' || name.startsWith(EVENT)))
          || (isLast && markOf(name) != 0)) {
        for (byte unit : Text.encode(Character.toString(point))) {
          out.append("\\x").append(HexFormat.of().toHexDigits(unit));
        }
      } else {
        out.appendCodePoint(point);
      }
    }
    return out.toString();
  }

  static String unescaped(String frame) {
    if (!frame.contains("\\x")) {
      return frame;
    }
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int copied = 0;
    for (int at = 0; at < frame.length(); at++) {
      if (isEscape(frame, at)) {
        bytes.writeBytes(Text.encode(frame.substring(copied, at)));
        copied = at + ESCAPE_LENGTH;
        bytes.write(HexFormat.fromHexDigits(frame, at + 2, copied));
      }
    }
    bytes.writeBytes(Text.encode(frame.substring(copied)));
    return Text.decode(bytes.toByteArray());
  }

  private static boolean isEscape(String text, int at) {
    return text.startsWith("\\x", at) && Digits.endOfHex(text, at + 2) >= at + ESCAPE_LENGTH;
  }
}
