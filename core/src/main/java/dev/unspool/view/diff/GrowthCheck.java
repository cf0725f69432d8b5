package dev.unspool.view.diff;

import dev.unspool.elf.Binary;
import dev.unspool.view.diff.Comparison.Row;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Whether any function grew by more than some percent, and whether the data could have shown it.
 *
 * <p>No amount of data shows 5% in every function, however small. So the check must be able to see
 * that growth in each function with a tenth of the whole or more, and in a smaller or a new one the
 * same amount as in one with a tenth.
 */
public final class GrowthCheck {
  /** In percent of the whole. */
  private static final double SIZE_TO_SEE = 10;

  /**
   * The time that was not sampled is left out when it is under 1%, and comes and goes with the
   * machine's load. It may grow by so many percent of the whole before it casts doubt.
   */
  private static final double UNSAMPLED_SLACK = 2;

  /**
   * The chance, in either direction, with which the spread of the runs may pass a margin. It is not
   * divided among the functions: one that grew is missed only if its own estimate is that far off.
   */
  private static final double RISK = 0.02;

  /** A cost that grew too much. */
  record Growth(String function, boolean isSelf, Change change) {}

  /**
   * A cost in which noise could hide too much growth.
   *
   * @param function empty for one that has no samples
   * @param wanted the difference that must show, in the unit of the changes
   */
  record BlindSpot(String function, Estimate estimate, double wanted) {
    private double value() {
      return estimate.change().before() + wanted / 2;
    }

    double margin() {
      return estimate.margin(value(), RISK);
    }

    /** By how much the samples must be multiplied, where only their noise counts. */
    double shortfall() {
      return Math.pow(margin() / wanted, 2);
    }

    int runsNeeded() {
      return estimate.runsFor(wanted, value(), RISK);
    }
  }

  private final Comparison comparison;
  private final double percent;
  private final List<Growth> growths = new ArrayList<>();
  private final List<BlindSpot> blindSpots = new ArrayList<>();

  public GrowthCheck(Comparison comparison, double percent) {
    this.comparison = comparison;
    this.percent = percent;
    Judge judge = comparison.judge();
    for (Row row : comparison.rows()) {
      if (exceeds(row.self()) || exceeds(row.total())) {
        boolean isSelf = exceeds(row.self());
        growths.add(new Growth(row.function(), isSelf, isSelf ? row.self() : row.total()));
      } else {
        look(row.function(), judge.self(row.function()), judge.total(row.function()));
      }
    }
    look("", judge.absent());
    blindSpots.sort(Comparator.comparingDouble(spot -> -spot.shortfall()));
  }

  public boolean hasFailed() {
    return !growths.isEmpty();
  }

  /** Whether too much growth may have gone unseen. */
  public boolean isBlind() {
    return !blindSpots.isEmpty();
  }

  Comparison comparison() {
    return comparison;
  }

  List<Growth> growths() {
    return growths;
  }

  /** The worst first. */
  List<BlindSpot> blindSpots() {
    return blindSpots;
  }

  /**
   * Whether it grew beyond noise, by more than is allowed, and by enough of the whole to matter.
   */
  private boolean exceeds(Change change) {
    return change.grew()
        && change.growth() > percent
        && change.difference() >= comparison.percentLimit() * comparison.onePercent();
  }

  private void look(String function, Estimate... costs) {
    List<BlindSpot> spots = new ArrayList<>();
    for (Estimate cost : costs) {
      double size = Math.max(cost.change().before(), SIZE_TO_SEE * comparison.onePercent());
      double wanted =
          Math.max(size * percent / 100, comparison.percentLimit() * comparison.onePercent());
      BlindSpot spot = new BlindSpot(function, cost, wanted);
      if (couldHide(spot)) {
        spots.add(spot);
      }
    }
    spots.stream().max(Comparator.comparingDouble(BlindSpot::shortfall)).ifPresent(blindSpots::add);
  }

  private boolean couldHide(BlindSpot spot) {
    Change change = spot.estimate().change();
    if (spot.function().equals(Binary.NOT_SAMPLED)) {
      return change.difference() > spot.wanted() + UNSAMPLED_SLACK * comparison.onePercent();
    } else if (comparison.scale() == Scale.SHARES && change.before() + spot.wanted() > 100) {
      return false;
    }
    // A cost that seems to have shrunk is that much further from having grown.
    return change.difference() > spot.wanted()
        || spot.margin() + Math.min(0, change.difference()) > spot.wanted();
  }
}
