package dev.unspool.record.event;

import java.util.ArrayList;
import java.util.List;

/**
 * One use of {@code -e}.
 *
 * @param list events in perf's syntax
 * @param filter an expression in the kernel's syntax for the tracepoints among them, or ""
 * @param isTrigger it comes from {@code --switch-output-event}
 */
public record EventSelector(String list, String filter, boolean isTrigger) {
  public EventSelector(String list, String filter) {
    this(list, filter, false);
  }

  public static List<EventSelector> unfiltered(List<String> lists) {
    List<EventSelector> selectors = new ArrayList<>();
    for (String list : lists) {
      selectors.add(new EventSelector(list, ""));
    }
    return selectors;
  }

  /** The same events, which must pass a further filter too. */
  public EventSelector and(String further) {
    return new EventSelector(
        list, filter.isEmpty() ? further : "(" + filter + ") && (" + further + ")", isTrigger);
  }
}
