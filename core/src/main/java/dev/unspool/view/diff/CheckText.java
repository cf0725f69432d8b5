package dev.unspool.view.diff;

import dev.unspool.base.Figures;
import dev.unspool.elf.Binary;
import dev.unspool.view.diff.GrowthCheck.BlindSpot;
import dev.unspool.view.diff.GrowthCheck.Growth;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;

/** Why a check did not pass, with the names and units of its table. */
public final class CheckText {
  private static final int MAX_NAMED = 5;

  /** The margin is itself an estimate, so advice that just meets it would fail half of the time. */
  private static final double RESERVE = 1.2;

  private static final double MAX_SAMPLES = 1e10;

  private final GrowthCheck check;
  private final Comparison comparison;
  private final DiffText table;

  public CheckText(GrowthCheck check, DiffText table) {
    this.check = check;
    this.table = table;
    comparison = check.comparison();
  }

  /** A line for each function that grew too much. */
  public List<String> growths() {
    return firstOf(check.growths().stream().map(this::describe).toList());
  }

  /** A line for each function in which growth could hide, and one with the remedy. */
  public List<String> blindSpots() {
    List<String> lines = firstOf(check.blindSpots().stream().map(this::describe).toList());
    if (check.isBlind()) {
      lines.add(remedy());
    }
    return lines;
  }

  private String describe(Growth growth) {
    Change change = growth.change();
    return (table.nameOf(growth.function()) + (growth.isSelf() ? ": self " : ": total "))
        + comparison.after().metric().name()
        + fromTo(change)
        + (" (" + Amounts.growth(change) + ")");
  }

  private String describe(BlindSpot spot) {
    Change change = spot.estimate().change();
    String name = spot.function().isEmpty() ? "a new function" : table.nameOf(spot.function());
    String event = comparison.after().metric().name();
    if (isUnexplained(spot)) {
      return name + ": " + event + " went" + fromTo(change) + ", which may be noise";
    }
    return (name + ": noise could hide a growth of " + event)
        + (" from " + table.amounts().plain(change.before()))
        + (" to " + table.amounts().plain(cap(change.before() + spot.margin())));
  }

  private double cap(double amount) {
    return comparison.scale() == Scale.SHARES ? Math.min(100, amount) : amount;
  }

  /** Whether more samples are not what it lacks. */
  private static boolean isUnexplained(BlindSpot spot) {
    return spot.function().equals(Binary.NOT_SAMPLED) || spot.shortfall() <= 1;
  }

  private String fromTo(Change change) {
    return (" from " + table.amounts().plain(change.before()))
        + (" to " + table.amounts().plain(change.after()));
  }

  private String remedy() {
    List<BlindSpot> spots = new ArrayList<>(check.blindSpots());
    spots.removeIf(CheckText::isUnexplained);
    if (spots.isEmpty()) {
      return "More runs would tell; put those of each side in a folder.";
    } else if (spots.getFirst().wanted() == 0) {
      return "No amount of data rules out all growth; allow some, or set a --percent-limit.";
    }
    return comparison.hasSpread() ? moreRuns(spots) : moreSamples(spots.getFirst());
  }

  private String moreSamples(BlindSpot worst) {
    long old = comparison.before().whole().samples();
    long now = comparison.after().whole().samples();
    double needed = RESERVE * worst.shortfall() * 2 / (1.0 / (double) old + 1.0 / (double) now);
    long rounded =
        new BigDecimal(Math.min(needed, MAX_SAMPLES))
            .round(new MathContext(2, RoundingMode.UP))
            .longValue();
    return ("It takes about " + Figures.count(rounded) + " samples a side, and there are ")
        + (Figures.count(old) + " and " + Figures.count(now) + ".\n")
        + "Record for longer or at a higher rate (-F), or allow more growth.";
  }

  private String moreRuns(List<BlindSpot> spots) {
    int old = comparison.before().runCount();
    int now = comparison.after().runCount();
    int needed = Math.min(old, now) + 1;
    for (BlindSpot spot : spots) {
      needed = Math.max(needed, (int) Math.ceil(RESERVE * spot.runsNeeded()));
    }
    Spread worst = spots.getFirst().estimate().spread();
    boolean areUnlike = worst.runVariance() > worst.samplingVariance(worst.before());
    return (needed >= Estimate.MAX_RUNS
            ? "It takes more than " + Figures.count(Estimate.MAX_RUNS)
            : "It takes about " + needed)
        + (" such runs a side, and there are " + old + " and " + now + ".\n")
        + (areUnlike
            ? "The runs differ by more than sampling noise, so a higher rate helps little."
            : "Longer runs or a higher rate (-F) would help too.");
  }

  private static List<String> firstOf(List<String> all) {
    List<String> lines = new ArrayList<>(all.subList(0, Math.min(all.size(), MAX_NAMED)));
    if (all.size() > MAX_NAMED) {
      lines.add("and " + (all.size() - MAX_NAMED) + " more");
    }
    return lines;
  }
}
