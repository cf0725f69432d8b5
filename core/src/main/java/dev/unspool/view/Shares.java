package dev.unspool.view;

/**
 * Prints percentages as perf does: with two decimals, and on request the greater ones in colour.
 */
public final class Shares {
  private static final double HOT = 5;
  private static final double WARM = 0.5;
  private static final String RED = "\033[31m";
  private static final String GREEN = "\033[32m";
  private static final String PLAIN = "\033[m";

  private final Output out;
  private final boolean hasColour;

  public Shares(Output out, boolean hasColour) {
    this.out = out;
    this.hasColour = hasColour;
  }

  public static double percent(long part, long whole) {
    return whole == 0 ? 0 : 100.0 * part / whole;
  }

  public static String text(long part, long whole) {
    long hundredths = hundredths(percent(part, whole));
    return hundredths / 100 + "." + Long.toString(100 + hundredths % 100).substring(1) + "%";
  }

  /** Pads on the left to {@code width}. Gives the number of columns that it took. */
  public int print(long part, long whole, int width) {
    double percent = percent(part, whole);
    long hundredths = hundredths(percent);
    boolean isColoured = hasColour && percent > WARM;
    if (isColoured) {
      out.text(percent >= HOT ? RED : GREEN);
    }
    int start = out.mark();
    out.decimal(hundredths / 100, Math.max(0, width - ".00%".length()));
    out.put('.').zeroPadded(hundredths % 100, 2).put('%');
    int length = out.mark() - start;
    if (isColoured) {
      out.text(PLAIN);
    }
    return length;
  }

  /** Rounds as printf does: by the exact value, which the product may hide, and a tie to even. */
  private static long hundredths(double percent) {
    double scaled = percent * 100;
    double error = scaled - Math.floor(scaled) == 0.5 ? Math.fma(percent, 100, -scaled) : 0;
    return (long) Math.rint(scaled + Math.signum(error) / 4);
  }
}
