package dev.unspool.exchange.text;

import dev.unspool.profile.Metric;

/** Text says nothing of an event's unit, so it is told by the name. */
final class Units {
  private Units() {}

  static String of(String event) {
    boolean isTime =
        event.startsWith("cpu-clock")
            || event.startsWith("task-clock")
            || event.startsWith(Metric.OFF_CPU_NAME);
    return isTime ? Metric.NANOSECONDS : Metric.COUNT;
  }
}
