package dev.unspool.view.report;

import dev.unspool.base.Failure;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.EventGroup;
import dev.unspool.profile.Metric;
import java.util.ArrayList;
import java.util.List;

/**
 * The events of one table.
 *
 * @param parts each has columns of its own, in which its events are added up; the call graphs are
 *     those of the first
 */
record Subject(String title, List<List<Metric>> parts) {
  static final Subject NOTHING = new Subject("no event", List.of(List.of()));

  static List<Subject> of(List<Metric> all, List<EventGroup> groups, EventChoice choice) {
    List<Metric> metrics = Metric.named(all, choice.names());
    if (metrics.size() > 1 && choice.grouping() == EventChoice.Grouping.MERGED) {
      return List.of(merged(metrics));
    }
    List<Subject> subjects = new ArrayList<>();
    boolean keepsGroups =
        choice.grouping() != EventChoice.Grouping.NONE && choice.names().isEmpty();
    for (int next = 0; next < metrics.size(); next += subjects.getLast().parts().size()) {
      subjects.add(keepsGroups ? groupAt(all, groups, next) : single(metrics.get(next)));
    }
    boolean hasGroups = subjects.size() < metrics.size();
    return choice.grouping() == EventChoice.Grouping.ALL && !hasGroups && metrics.size() > 1
        ? List.of(sideBySide(Metric.namesOf(metrics, ", "), metrics))
        : subjects;
  }

  List<Metric> metrics() {
    List<Metric> metrics = new ArrayList<>();
    for (List<Metric> part : parts) {
      metrics.addAll(part);
    }
    return metrics;
  }

  /** The recorded group that an event leads, or else that event alone. */
  private static Subject groupAt(List<Metric> all, List<EventGroup> groups, int leader) {
    for (EventGroup group : groups) {
      if (group.leader() == leader && group.members().size() > 1) {
        String name = group.name().isEmpty() ? "anon group" : group.name();
        List<Metric> members = all.subList(leader, leader + group.members().size());
        return sideBySide(name + " { " + Metric.namesOf(members, ", ") + " }", members);
      }
    }
    return single(all.get(leader));
  }

  private static Subject merged(List<Metric> all) {
    List<Metric> metrics = new ArrayList<>(all);
    metrics.removeIf(
        metric -> metric.name().startsWith("dummy") || metric.name().equals(Event.WAKEUP_NAME));
    for (Metric metric : metrics) {
      if (!metric.unit().equals(metrics.getFirst().unit())) {
        throw new Failure(
            "time and counts cannot be added up ("
                + Metric.namesOf(metrics, ", ")
                + "); choose events with -e");
      }
    }
    return new Subject("events '" + Metric.namesOf(metrics, " + ") + "'", List.of(metrics));
  }

  private static Subject single(Metric metric) {
    return new Subject("event '" + metric.name() + "'", List.of(List.of(metric)));
  }

  private static Subject sideBySide(String name, List<Metric> metrics) {
    List<List<Metric>> parts = new ArrayList<>();
    for (Metric metric : metrics) {
      parts.add(List.of(metric));
    }
    return new Subject("events '" + name + "'", parts);
  }
}
