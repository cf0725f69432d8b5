package dev.unspool.record.event;

import java.util.List;

/**
 * What is counted.
 *
 * @param level "u" or "k" to confine all events to it, or ""
 */
public record Counting(List<EventSelector> events, String level) {}
