package dev.unspool.exchange.text;

import java.util.HexFormat;

/** Finds numbers in a line, in ASCII alone. */
final class Digits {
  private Digits() {}

  static boolean isDigit(char unit) {
    return unit >= '0' && unit <= '9';
  }

  static int endOfDecimal(String text, int from) {
    int end = from;
    while (end < text.length() && isDigit(text.charAt(end))) {
      end++;
    }
    return end;
  }

  static int endOfHex(String text, int from) {
    int end = from;
    while (end < text.length() && HexFormat.isHexDigit(text.charAt(end))) {
      end++;
    }
    return end;
  }

  /** The number that these characters spell, or -1 if they spell none that a long can hold. */
  static long decimal(String text, int from, int to) {
    if (from >= to || endOfDecimal(text, from) < to) {
      return -1;
    }
    try {
      return Long.parseLong(text, from, to, 10);
    } catch (NumberFormatException tooGreat) {
      return -1;
    }
  }
}
