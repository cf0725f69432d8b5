package dev.unspool.view.report;

import java.util.List;

/**
 * Which events a report shows, and which of them share a table.
 *
 * @param names empty for all
 */
public record EventChoice(List<String> names, Grouping grouping) {
  public enum Grouping {
    /** A table for each event. */
    NONE,
    /** The events of a recorded group side by side. */
    RECORDED,
    /** The same, but all events side by side if no group was recorded. */
    ALL,
    /** All events added up in the same columns. */
    MERGED
  }
}
