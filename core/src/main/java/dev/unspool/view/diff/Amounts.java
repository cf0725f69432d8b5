package dev.unspool.view.diff;

import dev.unspool.base.Figures;
import dev.unspool.profile.Metric;

/**
 * Spells the numbers of one table, all in the same unit.
 *
 * @param divisor 0 for plain counts
 */
record Amounts(double divisor, String unit) {
  static final Amounts SHARES = new Amounts(1, "%");

  /** For periods of an event that are at most {@code greatest}. */
  static Amounts of(Metric event, double greatest) {
    if (!event.isTime()) {
      return new Amounts(0, "");
    }
    return greatest >= 1e11
        ? new Amounts(1e9, " s")
        : greatest >= 1e6 ? new Amounts(1e6, " ms") : new Amounts(1e3, " us");
  }

  String plain(double amount) {
    if (divisor == 0) {
      return Figures.count(Math.round(amount));
    }
    return fixed(amount / divisor, unit.equals("%") ? 2 : 1) + unit;
  }

  String signed(double amount) {
    String digits = plain(Math.abs(amount));
    return digits.equals(plain(0)) ? digits : (amount < 0 ? "-" : "+") + digits;
  }

  /** As in {@code +7.5%}. */
  static String growth(Change change) {
    if (change.difference() == 0) {
      return "";
    } else if (change.before() == 0 || change.after() == 0) {
      return change.before() == 0 ? "new" : "gone";
    }
    double growth = change.growth();
    return (growth < 0 ? "-" : "+") + fixed(Math.abs(growth), growth < 100 ? 1 : 0) + "%";
  }

  static String fixed(double amount, int decimals) {
    long scale = Math.powExact(10L, decimals);
    long scaled = Math.round(amount * (double) scale);
    String fraction = Long.toString(scale + scaled % scale).substring(1);
    return Figures.count(scaled / scale) + (decimals == 0 ? "" : "." + fraction);
  }
}
