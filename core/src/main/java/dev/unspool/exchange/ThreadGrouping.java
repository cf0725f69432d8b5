package dev.unspool.exchange;

import static dev.unspool.profile.AggregateBuilder.NONE;

import dev.unspool.process.Task;
import dev.unspool.profile.Location;

/** How far an export keeps threads apart. */
public enum ThreadGrouping {
  ID,
  NAME,
  MERGED;

  /** Equal for the threads that count as one. */
  Task groupOf(Task task) {
    return switch (this) {
      case ID -> new Task(0, task.pid(), task.tid(), task.comm(), task.host());
      case NAME -> new Task(0, NONE, NONE, task.comm(), "");
      case MERGED -> new Task(0, NONE, NONE, Location.UNKNOWN, "");
    };
  }
}
