package dev.unspool.view.report;

import dev.unspool.base.Failure;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.EventGroup;
import dev.unspool.perfdata.Header;
import java.util.ArrayList;
import java.util.List;

/**
 * The events of one table.
 *
 * @param parts each has columns of its own, in which its events are added up; the call graphs are
 *     those of the first
 */
record Subject(String title, List<List<Event>> parts) {
  static List<Subject> of(Header header, EventChoice choice) {
    List<Event> events = header.events().named(choice.names());
    if (events.size() > 1 && choice.grouping() == EventChoice.Grouping.MERGED) {
      return List.of(merged(events));
    }
    List<Subject> subjects = new ArrayList<>();
    boolean keepsGroups =
        choice.grouping() != EventChoice.Grouping.NONE && choice.names().isEmpty();
    for (int next = 0; next < events.size(); next += subjects.getLast().parts().size()) {
      subjects.add(keepsGroups ? groupAt(header, next) : single(events.get(next)));
    }
    boolean hasGroups = subjects.size() < events.size();
    return choice.grouping() == EventChoice.Grouping.ALL && !hasGroups && events.size() > 1
        ? List.of(sideBySide(names(events, ", "), events))
        : subjects;
  }

  List<Event> events() {
    List<Event> events = new ArrayList<>();
    for (List<Event> part : parts) {
      events.addAll(part);
    }
    return events;
  }

  /** The recorded group that an event leads, or else that event alone. */
  private static Subject groupAt(Header header, int leader) {
    for (EventGroup group : EventGroup.read(header)) {
      if (group.leader() == leader && group.members().size() > 1) {
        String name = group.name().isEmpty() ? "anon group" : group.name();
        return sideBySide(name + " { " + names(group.members(), ", ") + " }", group.members());
      }
    }
    return single(header.events().all().get(leader));
  }

  private static Subject merged(List<Event> all) {
    List<Event> events = new ArrayList<>(all);
    events.removeIf(event -> event.name().startsWith("dummy"));
    for (Event event : events) {
      if (!event.unit().equals(events.getFirst().unit())) {
        throw new Failure(
            "time and counts cannot be added up ("
                + names(events, ", ")
                + "); choose events with -e");
      }
    }
    return new Subject("events '" + names(events, " + ") + "'", List.of(events));
  }

  private static Subject single(Event event) {
    return new Subject("event '" + event.name() + "'", List.of(List.of(event)));
  }

  private static Subject sideBySide(String name, List<Event> events) {
    List<List<Event>> parts = new ArrayList<>();
    for (Event event : events) {
      parts.add(List.of(event));
    }
    return new Subject("events '" + name + "'", parts);
  }

  private static String names(List<Event> events, String separator) {
    List<String> names = new ArrayList<>();
    for (Event event : events) {
      names.add(event.name());
    }
    return String.join(separator, names);
  }
}
