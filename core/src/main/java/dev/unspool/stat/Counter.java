package dev.unspool.stat;

import dev.unspool.linux.PerfEvent;
import dev.unspool.record.event.PlannedEvent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** One event in one cgroup, with its instances at each place. */
final class Counter {
  /** An instance, and its last reading. */
  private static final class Instance {
    final PerfEvent event;
    final int tid;
    final String place;
    final long[] last = new long[3];

    Instance(PerfEvent event, int tid, String place) {
      this.event = event;
      this.tid = tid;
      this.place = place;
    }

    /**
     * What it has counted since it was last asked. A pinned event that was evicted says nothing.
     */
    Count advance() {
      long[] now = last.clone();
      event.read(now);
      Count count = new Count((double) (now[0] - last[0]), now[1] - last[1], now[2] - last[2]);
      System.arraycopy(now, 0, last, 0, now.length);
      return count;
    }
  }

  final PlannedEvent event;
  final String cgroup;
  private final List<Instance> instances = new ArrayList<>();
  private final Map<String, Integer> places = new LinkedHashMap<>();
  private final Map<String, Count> recent = new HashMap<>();
  private final Map<String, Count> earlier = new HashMap<>();
  private boolean isSupported;

  Counter(PlannedEvent event, String cgroup) {
    this.event = event;
    this.cgroup = cgroup;
  }

  /** Notes that it should count at a place. {@code opened} is empty where the kernel cannot. */
  void add(List<PerfEvent> opened, int tid, String place) {
    places.merge(place, 1, Integer::sum);
    for (PerfEvent instance : opened) {
      instances.add(new Instance(instance, tid, place));
    }
  }

  void setEnabled(boolean enabled) {
    for (Instance instance : instances) {
      instance.event.setEnabled(enabled);
    }
  }

  /** Keeps the counts of a thread that has ended. */
  void retire(int tid) {
    for (Iterator<Instance> all = instances.iterator(); all.hasNext(); ) {
      Instance instance = all.next();
      if (instance.tid == tid) {
        note(instance.place, instance.advance());
        instance.event.closeLater();
        all.remove();
      }
    }
  }

  void read() {
    for (Instance instance : instances) {
      note(instance.place, instance.advance());
    }
  }

  void note(String place, Count count) {
    recent.merge(place, count, Count::plus);
    isSupported = true;
  }

  void beginInterval() {
    for (Map.Entry<String, Count> count : recent.entrySet()) {
      earlier.merge(count.getKey(), count.getValue(), Count::plus);
    }
    recent.clear();
  }

  /** How many threads or CPUs it has at each place. */
  Map<String, Integer> places() {
    return places;
  }

  /** Whether any instance has been read. */
  boolean isSupported() {
    return isSupported;
  }

  /** As of the last {@link #read}: in this interval, or in all. */
  Count countAt(String place, boolean isTotal) {
    Count count = recent.getOrDefault(place, Count.NONE);
    return isTotal ? count.plus(earlier.getOrDefault(place, Count.NONE)) : count;
  }

  void close() {
    for (Instance instance : instances) {
      instance.event.close();
    }
    instances.clear();
  }
}
