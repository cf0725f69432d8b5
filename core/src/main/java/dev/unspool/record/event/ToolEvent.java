package dev.unspool.record.event;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** What {@code stat} measures itself, in nanoseconds, though it is named like an event. */
public enum ToolEvent {
  DURATION_TIME,
  USER_TIME,
  SYSTEM_TIME;

  String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  static @Nullable ToolEvent named(String name) {
    for (ToolEvent tool : values()) {
      if (tool.label().equals(name)) {
        return tool;
      }
    }
    return null;
  }
}
