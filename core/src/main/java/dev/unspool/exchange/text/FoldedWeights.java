package dev.unspool.exchange.text;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Malformed;
import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The weights of one file of folded stacks. A profile's weights are whole, so if any of these has a
 * fraction, all are kept in {@link #MILLIONTHS}.
 */
final class FoldedWeights {
  /** A unit of its own keeps them from being added to whole weights, or compared with those. */
  static final String MILLIONTHS = "millionths";

  private static final int DECIMALS = 6;
  private static final long MILLION = 1_000_000;

  private final LongArrayList weights = new LongArrayList();
  private long sum;
  private long scale = 1;

  // What tells whether the point in 1.250 sets off thousands.
  private @Nullable String firstGrouped;
  private boolean hasUngrouped;
  private boolean hasDecimalPoint;

  /** As a file spells a weight in this unit. */
  static String spelled(long weight, String unit) {
    return unit.equals(MILLIONTHS)
        ? BigDecimal.valueOf(weight, DECIMALS).stripTrailingZeros().toPlainString()
        : Long.toString(weight);
  }

  /** Takes the weight that a line ends in, from {@code start} on. False if that is no number. */
  boolean add(String line, int start, int number) {
    try {
      long whole = Digits.decimal(line, start, line.length());
      if (whole >= 0) {
        hasUngrouped = true;
        hasDecimalPoint |= whole >= 1000;
        return add(Math.multiplyExact(whole, scale));
      }
      String word = line.substring(start);
      if (!word.matches("\\d*\\.?\\d+([eE][-+]?\\d{1,3})?")) {
        return false;
      } else if (!word.matches("[1-9]\\d{0,2}\\.\\d{3}")) {
        hasDecimalPoint = true;
      } else if (firstGrouped == null) {
        firstGrouped = PastedText.place(number, line);
      }
      return add(Double.parseDouble(word));
    } catch (ArithmeticException tooGreat) {
      String unit = scale == 1 ? "" : " " + MILLIONTHS;
      throw new Malformed("at line " + number + " the weights add up to more than 2^63" + unit);
    }
  }

  private boolean add(double weight) {
    if (scale == 1 && weight != Math.rint(weight)) {
      scale = MILLION;
      sum = Math.multiplyExact(sum, scale);
      for (int i = 0; i < weights.size(); i++) {
        weights.set(i, weights.get(i) * scale);
      }
    }
    double scaled = weight * (double) scale;
    if (scaled >= 0x1p63) {
      throw new ArithmeticException();
    }
    return add(weight == 0 ? 0 : Math.max(1, Math.round(scaled)));
  }

  private boolean add(long weight) {
    sum = Math.addExact(sum, weight);
    weights.add(weight);
    return true;
  }

  /** Fails if the shares depend on what a point means. */
  void checkPoints() {
    if (firstGrouped != null && hasUngrouped && !hasDecimalPoint) {
      throw new Malformed(
          firstGrouped
              + " has a point that may set off thousands or a fraction;"
              + " leave it out for thousands, or add a 0 to the fraction");
    }
  }

  boolean haveFractions() {
    return scale != 1;
  }

  int count() {
    return weights.size();
  }

  long get(int index) {
    return weights.get(index);
  }
}
