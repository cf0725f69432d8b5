package dev.unspool.exchange.text;

import dev.unspool.perfdata.Event;

/** Text says nothing of an event's unit, so it is told by the name. */
final class Units {
  private Units() {}

  static String of(String event) {
    boolean isTime =
        event.startsWith("cpu-clock")
            || event.startsWith("task-clock")
            || event.startsWith(Event.OFF_CPU_NAME);
    return isTime ? Event.NANOSECONDS : Event.COUNT;
  }
}
