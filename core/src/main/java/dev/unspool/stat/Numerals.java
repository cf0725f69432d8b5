package dev.unspool.stat;

import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Writes numbers as C's printf does, and without the start-up of {@link String#format}.
 *
 * @param point stands before a fraction
 * @param thousands stands between the thousands of a count, and may be empty
 */
public record Numerals(String point, String thousands) {
  public static final Numerals PLAIN = new Numerals(".", "");

  String fixed(double value, int decimals) {
    return new BigDecimal(value)
        .setScale(decimals, RoundingMode.HALF_EVEN)
        .toPlainString()
        .replace(".", point);
  }

  String grouped(double value, int decimals) {
    StringBuilder text = new StringBuilder(fixed(value, decimals));
    int digits = text.length() - (decimals == 0 ? 0 : decimals + point.length());
    for (int at = digits - 3; at > 0; at -= 3) {
      text.insert(at, thousands);
    }
    return text.toString();
  }

  static String right(String text, int width) {
    return " ".repeat(Math.max(0, width - text.length())) + text;
  }

  static String left(String text, int width) {
    return text + " ".repeat(Math.max(0, width - text.length()));
  }
}
