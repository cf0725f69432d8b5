package dev.unspool.view.diff;

import dev.unspool.base.Failure;
import dev.unspool.elf.Binary;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The functions of two profiles of one event, side by side. */
public final class Comparison {
  /**
   * In the order of the rows. A change in a function's own cost says more than one in its total.
   */
  public enum Trend {
    GREW,
    CALLEES_GREW,
    SHRANK,
    CALLEES_SHRANK,
    NOISE
  }

  /** {@code binary} is empty if it is not known. */
  public record Row(String function, String binary, Change self, Change total) {
    public Trend trend() {
      if (self.isReal()) {
        return self.grew() ? Trend.GREW : Trend.SHRANK;
      }
      return total.grew()
          ? Trend.CALLEES_GREW
          : total.shrank() ? Trend.CALLEES_SHRANK : Trend.NOISE;
    }

    /**
     * Every caller shares the change in a total, but the more else a caller does, the less it
     * stands out. So the score puts the function that is to blame before its callers.
     */
    private double rank() {
      return switch (trend()) {
        case GREW, NOISE -> -self.difference();
        case SHRANK -> self.difference();
        case CALLEES_GREW, CALLEES_SHRANK -> -total.score();
      };
    }
  }

  private final Side before;
  private final Side after;
  private final Scale scale;
  private final double percentLimit;
  private final Judge judge;
  private final List<Row> rows = new ArrayList<>();
  private final Map<String, Row> byFunction = new HashMap<>();

  /** It leaves out the functions whose total is under {@code percentLimit} in both. */
  public Comparison(Pairing.Pair pair, Scale scale, double percentLimit) {
    before = pair.before();
    after = pair.after();
    this.scale = scale;
    this.percentLimit = percentLimit;
    if (scale == Scale.ABSOLUTE && !before.metric().unit().equals(after.metric().unit())) {
      throw new Failure(
          "only shares can be compared, since the unit of "
              + (before.title() + " is " + before.metric().unit())
              + (" and that of " + after.title() + " is " + after.metric().unit()));
    }
    Set<String> functions = new LinkedHashSet<>(after.rows());
    functions.addAll(before.rows());
    functions.removeIf(
        name ->
            before.percent(before.total(name)) < percentLimit
                && after.percent(after.total(name)) < percentLimit);
    judge = new Judge(pair, scale, functions);
    for (String function : functions) {
      rows.add(judged(function));
      byFunction.put(function, rows.getLast());
    }
    rows.sort(Comparison::order);
  }

  public Side before() {
    return before;
  }

  public Side after() {
    return after;
  }

  public Scale scale() {
    return scale;
  }

  /** The score that a change must pass to be beyond sampling noise. */
  public double threshold() {
    return judge.threshold();
  }

  /**
   * Whether a side has several runs. The {@link #threshold} alone then makes no change real, and
   * only the {@link #verdictOf} a function tells.
   */
  public boolean hasSpread() {
    return before.runCount() + after.runCount() > 2;
  }

  /**
   * The table's row for a name that {@link Side#rowOf} gives. Null for a function that is too small
   * for the table, and so was not judged.
   */
  public @Nullable Row verdictOf(String function) {
    return byFunction.get(function);
  }

  public List<Row> rows() {
    return rows;
  }

  /** Where a function mostly is now, or else was. Null if that is not known. */
  public @Nullable Binary binaryOf(String function) {
    Binary now = after.binaryOf(function);
    return now != null ? now : before.binaryOf(function);
  }

  /** Of the whole of an average run, and always in the event's unit. */
  public Change whole() {
    return judge.whole().change();
  }

  /** About the least growth, in percent, that sampling would show in a function with this share. */
  double leastVisible(double share) {
    return new Noise(scale, before.whole(), after.whole()).leastVisible(share, threshold());
  }

  Judge judge() {
    return judge;
  }

  double percentLimit() {
    return percentLimit;
  }

  /** Of the old whole, in the unit of the changes. */
  double onePercent() {
    return before.amount(before.whole(), scale) / 100;
  }

  private Row judged(String function) {
    Binary binary = binaryOf(function);
    return new Row(
        function,
        binary == null ? "" : binary.shortName(),
        judge.self(function).change(),
        judge.total(function).change());
  }

  private static int order(Row a, Row b) {
    if (a.trend() != b.trend()) {
      return a.trend().compareTo(b.trend());
    }
    return a.rank() != b.rank()
        ? Double.compare(a.rank(), b.rank())
        : Double.compare(b.total().difference(), a.total().difference());
  }
}
