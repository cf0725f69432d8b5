package dev.unspool.analysis;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Header;
import dev.unspool.profile.Metric;
import java.util.ArrayList;
import java.util.List;

/** The {@link Metric} of each event of a recording, which has the event's index. */
public final class EventMetrics {
  private final IntObjectHashMap<Metric> made = new IntObjectHashMap<>();

  /** The events that {@link Metric#named} chooses. */
  public static List<Event> named(Header header, List<String> names) {
    List<Event> events = new ArrayList<>();
    for (Metric metric : Metric.named(new EventMetrics().all(header), names)) {
      events.add(header.events().all().get(metric.index()));
    }
    return events;
  }

  /** As far as they are known: a pipe can bring an event late. */
  public List<Metric> all(Header header) {
    List<Metric> metrics = new ArrayList<>();
    for (Event event : header.events().all()) {
      metrics.add(of(event));
    }
    return metrics;
  }

  public Metric of(Event event) {
    Metric metric = made.get(event.index());
    if (metric == null) {
      String unit = event.isTime() ? Metric.NANOSECONDS : Metric.COUNT;
      metric = new Metric(event.index(), event.name(), unit, event.hasStacks());
      made.put(event.index(), metric);
    }
    return metric;
  }
}
