package dev.unspool.view.header;

import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.EventCost;
import dev.unspool.perfdata.EventGroup;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.trace.Tracepoint;
import dev.unspool.view.Output;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** The events of a recording, as {@code perf evlist} prints them. */
public final class EventList {
  /** What follows each name. */
  public enum Detail {
    ATTRIBUTE,
    RATE,
    TRACE_FIELDS
  }

  private EventList() {}

  public static void print(Header header, Set<Detail> details, Output out) {
    List<EventCost> costs = details.contains(Detail.ATTRIBUTE) ? EventCost.read(header) : List.of();
    for (Event event : header.events().all()) {
      Attr attr = event.attr();
      List<String> parts = new ArrayList<>();
      if (details.contains(Detail.ATTRIBUTE)) {
        parts.add(AttrText.of(attr, ": "));
      } else if (details.contains(Detail.RATE)) {
        parts.add(
            (attr.has(Attr.Field.FREQ) ? "sample_freq=" : "sample_period=")
                + Long.toUnsignedString(attr.get(Attr.Field.SAMPLE_PERIOD)));
      }
      if (details.contains(Detail.TRACE_FIELDS)) {
        parts.add(traceFields(header, event));
      }
      out.name(event.name() + (parts.isEmpty() ? "" : ": " + String.join(", ", parts))).put('\n');
      if (event.index() < costs.size()) {
        printCost(costs.get(event.index()), out);
      }
    }
  }

  private static void printCost(EventCost cost, Output out) {
    out.text("# depth: " + (cost.depth() == 0 ? "all" : cost.depth()));
    out.text(cost.branchDepth() == 0 ? "" : ", branches: " + cost.branchDepth());
    out.text(", samples: " + cost.samples() + ", bytes in the ring: " + cost.ringBytes());
    out.line(", bytes in the file: " + cost.fileBytes());
  }

  private static String traceFields(Header header, Event event) {
    Tracepoint format = header.tracepointOf(event);
    if (format != null && !format.fieldNames().isEmpty()) {
      return "trace_fields: " + String.join(",", format.fieldNames());
    }
    boolean isTracepoint = event.attr().get(Attr.Field.TYPE) == Event.TRACEPOINT;
    return isTracepoint ? "(no trace field)" : "(not a tracepoint)";
  }

  /** A line for each group, and for each event that is in none. */
  public static void printGroups(Header header, Output out) {
    for (String entry : grouped(header)) {
      out.name(entry).put('\n');
    }
  }

  /** A group reads {@code name{leader,member}}, and mostly has no name. */
  static List<String> grouped(Header header) {
    List<Event> events = header.events().all();
    String[] entries = new String[events.size()];
    Arrays.setAll(entries, index -> events.get(index).name());
    for (EventGroup group : EventGroup.read(header)) {
      StringJoiner entry = new StringJoiner(",", group.name() + "{", "}");
      for (Event member : group.members()) {
        entry.add(member.name());
        entries[member.index()] = "";
      }
      entries[group.leader()] = entry.toString();
    }
    return Arrays.stream(entries).filter(entry -> !entry.isEmpty()).toList();
  }
}
