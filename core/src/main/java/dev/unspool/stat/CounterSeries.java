package dev.unspool.stat;

import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Event;
import dev.unspool.record.event.PlannedEvent;

/**
 * What a row counts.
 *
 * @param number tells it from all others, and is the same in every run
 * @param scale takes the kernel's count to the unit
 * @param cgroup "" for none
 */
record CounterSeries(int number, String name, Attr attr, String unit, double scale, String cgroup) {
  static final double MILLISECONDS = 1e-6;

  static CounterSeries of(int number, String name, PlannedEvent event, String cgroup) {
    Attr attr = event.kernelAttr();
    return isClock(attr)
        ? new CounterSeries(number, name, attr, "msec", MILLISECONDS, cgroup)
        : new CounterSeries(number, name, attr, event.unit().name(), event.unit().scale(), cgroup);
  }

  boolean isClock() {
    return isClock(attr);
  }

  private static boolean isClock(Attr attr) {
    return attr.get(Attr.Field.TYPE) == Event.SOFTWARE
        && attr.get(Attr.Field.CONFIG) <= Event.TASK_CLOCK;
  }
}
