package dev.unspool;

import dev.unspool.profile.Metric;
import org.jspecify.annotations.Nullable;

/**
 * Something that was sampled. Events of one name and unit are equal. What a hybrid processor counts
 * on each type of core, as {@code cpu_core/cycles/} and {@code cpu_atom/cycles/}, is one event.
 */
public final class Event {
  private final String name;
  private final String unit;

  Event(Metric inner) {
    name = inner.name();
    unit = inner.unit();
  }

  /** Returns its name as perf spells it, such as {@code cycles:u}. */
  public String name() {
    return name;
  }

  /**
   * Returns the unit of its weights: {@code nanoseconds}, {@code count}, or what another tool's
   * profile says.
   */
  public String unit() {
    return unit;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Event event && name.equals(event.name) && unit.equals(event.unit);
  }

  @Override
  public int hashCode() {
    return name.hashCode();
  }

  /** Returns its {@link #name}. */
  @Override
  public String toString() {
    return name;
  }
}
