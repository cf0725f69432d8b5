package dev.unspool.fdo.count;

import dev.unspool.base.Figures;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/**
 * Chooses the events that a profile stands on. Training events of one kind add up: those with
 * branch stacks, or those without. Any other event stands alone, and only for want of those. Of
 * several such groups, the one that tells the most wins.
 */
final class EventSelection {
  /**
   * A range is exact, and comes with a branch. A plain sample may have skidded, or be slow code.
   */
  private static final int SAMPLES_PER_RANGE = 4;

  /** Empty if no event has anything in the program. */
  final List<EventCounts> chosen;

  final List<String> remarks = new ArrayList<>();

  EventSelection(Collection<EventCounts> events) {
    List<EventCounts> best = List.of();
    for (EventCounts event : events) {
      List<EventCounts> group = groupOf(event, events);
      if (event.allRanges() > 0 && (best.isEmpty() || isBetter(group, best))) {
        best = group;
      }
    }
    chosen = best;
    for (EventCounts event : events) {
      if (event.allRanges() > 0 && !chosen.contains(event)) {
        remarks.add(whyNot(event));
      }
    }
  }

  private static List<EventCounts> groupOf(EventCounts event, Collection<EventCounts> events) {
    List<EventCounts> group = new ArrayList<>(List.of(event));
    for (EventCounts other : events) {
      boolean addsUp = event.role == EventRole.TRAINING && other.role == event.role;
      if (addsUp && other.hasBranches == event.hasBranches && !other.equals(event)) {
        group.add(other);
      }
    }
    return group;
  }

  private static boolean isBetter(List<EventCounts> group, List<EventCounts> other) {
    boolean trains = mayTrain(group.getFirst());
    return trains != mayTrain(other.getFirst()) ? trains : worth(group) > worth(other);
  }

  /** Who records branch stacks on a raw event mostly means that of taken branches. */
  static boolean mayTrain(EventCounts event) {
    return event.role == EventRole.TRAINING
        || (event.role == EventRole.UNKNOWN && event.hasBranches);
  }

  private static long worth(List<EventCounts> group) {
    long worth = 0;
    for (EventCounts event : group) {
      worth += event.allRanges() * (event.hasBranches ? SAMPLES_PER_RANGE : 1);
    }
    return worth;
  }

  private String whyNot(EventCounts event) {
    String reason =
        mayTrain(event) || !mayTrain(chosen.getFirst())
            ? "its "
                + amountOf(List.of(event))
                + " tell less than the "
                + amountOf(chosen)
                + " that are, and cannot be added to them."
            : "it does not show how often code runs.";
    return event.event + " of " + String.join(", ", event.inputs) + " is not used: " + reason;
  }

  private static String amountOf(List<EventCounts> group) {
    long ranges = 0;
    for (EventCounts event : group) {
      ranges += event.allRanges();
    }
    return Figures.count(ranges)
        + (group.getFirst().hasBranches ? " runs from branch to branch" : " plain samples");
  }
}
