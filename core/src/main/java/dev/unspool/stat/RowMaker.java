package dev.unspool.stat;

import dev.unspool.linux.Child;
import dev.unspool.record.capture.Target;
import dev.unspool.record.event.ToolEvent;
import dev.unspool.stat.StatSettings.Flag;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns counters into rows: scaled for multiplexing, in their units, and merged by name. */
record RowMaker(StatSettings settings, Timing timing, boolean isTotal) {
  List<CountRow> rowsOf(List<Counter> counters) {
    List<CountRow> rows = new ArrayList<>();
    Map<Counter, List<Counter>> families = familiesOf(counters);
    int number = 0;
    for (Counter counter : counters) {
      List<Counter> family = Objects.requireNonNull(families.get(counter));
      boolean merges =
          family.size() > 1
              && (counter.event.isUncore()
                  ? !settings.has(Flag.UNMERGED)
                  : settings.has(Flag.HYBRID_MERGED));
      if (!merges || family.getFirst().equals(counter)) {
        String name = merges ? counter.event.spelling() : counter.event.name();
        CounterSeries series = CounterSeries.of(number++, name, counter.event, counter.cgroup);
        addRows(series, merges ? family : List.of(counter), family, rows);
      }
    }
    if (settings.aggregation().joinsCpus()) {
      List<String> places = new ArrayList<>();
      for (CountRow row : rows) {
        places.add(row.place());
      }
      rows.sort(Comparator.comparingInt(row -> places.indexOf(row.place())));
    }
    return rows;
  }

  /** A family is what one name stands for: an event on each kind of core, or each numbered PMU. */
  private static Map<Counter, List<Counter>> familiesOf(List<Counter> counters) {
    Map<String, Integer> repeats = new HashMap<>();
    Map<String, List<Counter>> byName = new HashMap<>();
    Map<Counter, List<Counter>> families = new HashMap<>();
    for (Counter counter : counters) {
      String name = counter.cgroup + " " + counter.event.spelling() + " ";
      int repeat = repeats.merge(name + counter.event.source(), 1, Integer::sum);
      List<Counter> family = byName.computeIfAbsent(name + repeat, _ -> new ArrayList<>());
      family.add(counter);
      families.put(counter, family);
    }
    return families;
  }

  private void addRows(
      CounterSeries series, List<Counter> parts, List<Counter> family, List<CountRow> rows) {
    Map<String, Integer> places = new LinkedHashMap<>();
    for (Counter part : parts) {
      for (Map.Entry<String, Integer> place : part.places().entrySet()) {
        places.merge(place.getKey(), place.getValue(), Integer::sum);
      }
    }
    ToolEvent tool = parts.getFirst().event.tool();
    for (Map.Entry<String, Integer> place : places.entrySet()) {
      Count count = tool == null ? sum(parts, family, place.getKey()) : measured(tool);
      count = count == null ? null : count.times(series.scale());
      rows.add(new CountRow(series, place.getKey(), place.getValue(), count, 0));
      if (tool != null) {
        return;
      }
    }
  }

  private @Nullable Count sum(List<Counter> parts, List<Counter> family, String place) {
    Count sum = null;
    for (Counter part : parts) {
      if (part.isSupported()) {
        Count count = part.countAt(place, isTotal);
        boolean migrates = !part.event.isUncore() && !(settings.target() instanceof Target.Cpus);
        // A thread is enabled on all kinds of core but runs on one. The rest is no multiplexing.
        long watched = 0;
        for (Counter kind : migrates ? family : List.of(part)) {
          watched += kind.countAt(place, isTotal).running();
        }
        count = settings.has(Flag.UNSCALED) ? count : count.scaled(watched);
        sum =
            sum == null
                ? count
                : sum.plus(migrates ? new Count(count.value(), 0, count.running()) : count);
      }
    }
    return sum;
  }

  private Count measured(ToolEvent tool) {
    Child.Exit exit = timing.exit();
    if (tool != ToolEvent.DURATION_TIME && exit == null) {
      return Count.NONE;
    }
    long nanos =
        exit == null || tool == ToolEvent.DURATION_TIME
            ? timing.nanos()
            : tool == ToolEvent.USER_TIME ? exit.userNanos() : exit.systemNanos();
    return new Count((double) nanos, timing.nanos(), timing.nanos());
  }
}
