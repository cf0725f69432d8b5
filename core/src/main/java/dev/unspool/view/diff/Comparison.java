package dev.unspool.view.diff;

import dev.unspool.base.Failure;
import dev.unspool.elf.Binary;
import dev.unspool.profile.Weight;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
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
  private final Noise noise;
  private final double threshold;
  private final List<Row> rows = new ArrayList<>();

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
    noise = new Noise(scale, before.whole(), after.whole());
    Set<String> functions = new LinkedHashSet<>(after.rows());
    functions.addAll(before.rows());
    functions.removeIf(
        name ->
            before.percent(before.total(name)) < percentLimit
                && after.percent(after.total(name)) < percentLimit);
    threshold = Noise.threshold(testsAmong(functions));
    for (String function : functions) {
      rows.add(rowOf(function));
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

  /** The score that a change must pass to be real. */
  public double threshold() {
    return threshold;
  }

  public List<Row> rows() {
    return rows;
  }

  /** Where a function mostly is now, or else was. Null if that is not known. */
  public @Nullable Binary binaryOf(String function) {
    Binary now = after.binaryOf(function);
    return now != null ? now : before.binaryOf(function);
  }

  /** Of the whole profile, and always in the event's unit. */
  public Change whole() {
    double score =
        new Noise(Scale.ABSOLUTE, before.whole(), after.whole())
            .score(before.whole(), after.whole());
    return new Change(
        (double) before.whole().period(),
        (double) after.whole().period(),
        score,
        score > threshold);
  }

  /** About the least growth, in percent, that would show in a function with this share. */
  public double leastVisible(double share) {
    return noise.leastVisible(share, threshold);
  }

  /** The rows with a cost that {@link #exceeds} this growth. */
  public List<Row> above(double percent) {
    List<Row> above = new ArrayList<>(rows);
    above.removeIf(row -> !exceeds(row.self(), percent) && !exceeds(row.total(), percent));
    return above;
  }

  /** Whether it grew beyond noise, by more than this, and by enough of the whole to matter. */
  public boolean exceeds(Change change, double percent) {
    double onePercent = scale == Scale.SHARES ? 1 : (double) before.whole().period() / 100;
    return change.grew()
        && change.growth() > percent
        && change.difference() >= percentLimit * onePercent;
  }

  /** A cost that is zero in both, or the same as another of its function, is no further test. */
  private int testsAmong(Set<String> functions) {
    int tests = 0;
    for (String function : functions) {
      long self = before.self(function).samples() + after.self(function).samples();
      tests +=
          self > 0 && self < before.total(function).samples() + after.total(function).samples()
              ? 2
              : 1;
    }
    return tests;
  }

  private Row rowOf(String function) {
    Binary binary = binaryOf(function);
    return new Row(
        function,
        binary == null ? "" : binary.shortName(),
        change(before.self(function), after.self(function)),
        change(before.total(function), after.total(function)));
  }

  private Change change(Weight old, Weight now) {
    double score = noise.score(old, now);
    return scale == Scale.SHARES
        ? new Change(before.percent(old), after.percent(now), score, score > threshold)
        : new Change((double) old.period(), (double) now.period(), score, score > threshold);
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
