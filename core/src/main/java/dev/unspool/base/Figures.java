package dev.unspool.base;

/** Numbers for people to read, without the start-up cost of {@link String#format}. */
public final class Figures {
  private Figures() {}

  /** As in {@code 12.5%}. Only all is 100.0%, and only nothing is 0.0%. */
  public static String percent(long part, long whole) {
    long tenths = whole == 0 ? 0 : Math.round(1000.0 * part / whole);
    if (part > 0 && part < whole) {
      tenths = Math.clamp(tenths, 1, 999);
    }
    return tenths / 10 + "." + tenths % 10 + "%";
  }

  /** As in {@code 1,234,567}. */
  public static String count(long count) {
    StringBuilder digits = new StringBuilder(Long.toString(count));
    for (int at = digits.length() - 3; at > 0; at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** As in {@code 4K}, rounded down. */
  public static String binarySize(long bytes) {
    int unit = Math.min(3, (63 - Long.numberOfLeadingZeros(bytes)) / 10);
    return (bytes >>> (10 * unit)) + "BKMG".substring(unit, unit + 1);
  }

  /** As in {@code 1.25 s}. */
  public static String seconds(long nanos) {
    long hundredths = (nanos + 5_000_000) / 10_000_000;
    return hundredths / 100 + "." + hundredths / 10 % 10 + hundredths % 10 + " s";
  }
}
