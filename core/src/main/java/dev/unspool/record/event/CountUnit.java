package dev.unspool.record.event;

/**
 * The unit in which an event's count is shown.
 *
 * @param scale takes the kernel's count to it
 */
public record CountUnit(String name, double scale) {
  static final CountUnit NONE = new CountUnit("", 1);
}
