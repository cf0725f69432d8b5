package dev.unspool.view.diff;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A second test of a function's share. A busy machine slows code that misses the cache far more
 * than other code, which moves all shares and so hides their changes. But functions of one kind
 * keep step. So this test measures a function against those parts of the program that keep step
 * with it best. They are chosen by the variation within each side, which knows nothing of the
 * change between the sides.
 */
final class Steadying {
  /** Functions with less of the whole, in percent, make one part together. */
  private static final double LARGE = 5;

  /** So many percent of the whole must be there to measure against. */
  private static final double LEAST_REFERENCE = 15;

  /** Its cost in each run. {@code share} is in percent. */
  private record Part(String name, double share, Sides<double[]> costs) {
    Part plus(Part other, int sign) {
      return new Part(
          "",
          share + sign * other.share,
          new Sides<>(
              sum(costs.before(), other.costs.before(), sign),
              sum(costs.after(), other.costs.after(), sign)));
    }

    private static double[] sum(double[] a, double[] b, int sign) {
      double[] sum = new double[a.length];
      for (int run = 0; run < sum.length; run++) {
        sum[run] = a[run] + sign * b[run];
      }
      return sum;
    }
  }

  private final Side before;
  private final Side after;
  private final List<String> large = new ArrayList<>();

  Steadying(Side before, Side after, Iterable<String> functions) {
    this.before = before;
    this.after = after;
    for (String function : functions) {
      if (partOf(function).share() >= LARGE) {
        large.add(function);
      }
    }
  }

  /** Whether the change that {@code plain} shows in a function's self is beyond noise. */
  boolean confirms(String function, Spread plain, double chance) {
    Part own = partOf(function);
    Part reference = referenceFor(own);
    if (reference == null) {
      return false;
    }
    Sides<double[]> wholes = own.plus(reference, 1).costs();
    Spread steady =
        new Spread(
            measured(before, function, wholes.before()), measured(after, function, wholes.after()));
    // A slight change must not vouch for a large difference that is mostly noise.
    return logOddsRatio(steady) / logOddsRatio(plain) >= 0.5 && steady.isBeyond(chance);
  }

  /** The steadiest sum of the best part, the best two, and so on. */
  private @Nullable Part referenceFor(Part own) {
    List<Part> parts = new ArrayList<>();
    Part rest = new Part("", 100, new Sides<>(before.wholes(), after.wholes())).plus(own, -1);
    for (String function : large) {
      if (!function.equals(own.name())) {
        parts.add(partOf(function));
        rest = rest.plus(parts.getLast(), -1);
      }
    }
    parts.add(rest);
    parts.sort(Comparator.comparingDouble(part -> discord(own, part)));
    Part sum = null;
    Part best = null;
    for (Part part : parts) {
      sum = sum == null ? part : sum.plus(part, 1);
      if (sum.share() >= LEAST_REFERENCE
          && (best == null || discord(own, sum) < discord(own, best))) {
        best = sum;
      }
    }
    return best;
  }

  private Part partOf(String function) {
    return new Part(
        function,
        (before.percent(before.self(function)) + after.percent(after.self(function))) / 2,
        new Sides<>(before.selves(function), after.selves(function)));
  }

  /** How much the ratio of two parts varies within the sides, whatever it is on each. */
  private double discord(Part a, Part b) {
    return discord(before, a.costs().before(), b.costs().before())
        + discord(after, a.costs().after(), b.costs().after());
  }

  private static double discord(Side side, double[] a, double[] b) {
    double grain = Noise.grain(side.whole()); // spares the logarithm a zero
    double sum = 0;
    double squares = 0;
    for (int run = 0; run < a.length; run++) {
      double ratio = Math.log((a[run] + grain) / (b[run] + grain));
      sum += ratio;
      squares += ratio * ratio;
    }
    return squares - sum * sum / a.length;
  }

  private static Measurements measured(Side side, String function, double[] wholes) {
    return new Measurements(
        Scale.SHARES, side.selves(function), wholes, side.grain(side.self(function)));
  }

  /** This measure of a change does not depend on how much of the rest it is taken against. */
  private static double logOddsRatio(Spread shares) {
    return Math.log(
        shares.after() / (100 - shares.after()) * (100 - shares.before()) / shares.before());
  }
}
