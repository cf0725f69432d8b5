package dev.unspool.cli.options;

import dev.unspool.base.Failure;
import java.util.Locale;

/** The values of options that are a size or a time, such as {@code 64K} and {@code 1.5m}. */
public final class Quantity {
  private static final String SIZE_UNITS = "BKMG";

  private Quantity() {}

  public static boolean isSize(String text) {
    return !text.isEmpty() && SIZE_UNITS.indexOf(text.charAt(text.length() - 1)) >= 0;
  }

  /** A number without a unit counts in {@code plainUnit}s. */
  public static long bytes(Option option, String text, long plainUnit) {
    String unit = unitOf(text).toUpperCase(Locale.ROOT);
    int power = unit.length() == 1 ? SIZE_UNITS.indexOf(unit) : -1;
    long scale = unit.isEmpty() ? plainUnit : power < 0 ? 0 : 1L << (10 * power);
    return scaled(option, text, scale, "a size such as 512K, 8M or 1G");
  }

  /** A number without a unit counts seconds. */
  public static long millis(Option option, String text) {
    long scale =
        switch (unitOf(text)) {
          case "ms" -> 1;
          case "s", "" -> 1000;
          case "m" -> 60_000;
          case "h" -> 3_600_000;
          case "d" -> 86_400_000;
          default -> 0;
        };
    return scaled(option, text, scale, "a time such as 500ms, 30s, 5m or 1h");
  }

  /** For times that may be short. A number without a unit counts nanoseconds, as in perf. */
  public static long nanos(Option option, String text) {
    long scale =
        switch (unitOf(text)) {
          case "ns", "" -> 1;
          case "us" -> 1000;
          case "ms" -> 1_000_000;
          case "s" -> 1_000_000_000;
          default -> 0;
        };
    return scaled(option, text, scale, "a time such as 500us, 100ms or 2s");
  }

  private static String unitOf(String text) {
    int start = 0;
    while (start < text.length() && "0123456789.".indexOf(text.charAt(start)) >= 0) {
      start++;
    }
    return text.substring(start);
  }

  private static long scaled(Option option, String text, long scale, String due) {
    try {
      String number = text.substring(0, text.length() - unitOf(text).length());
      long amount = (long) (Double.parseDouble(number) * scale);
      if (amount > 0 && amount < Long.MAX_VALUE / 2) {
        return amount;
      }
    } catch (NumberFormatException _) {
      // The message below fits this too.
    }
    throw new Failure(option + " " + text + ": " + due + " is due");
  }
}
