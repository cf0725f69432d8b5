package dev.unspool.fdo.gcc;

import dev.unspool.fdo.source.Instance;

/**
 * GCC takes all that can be reached only through a count of 0 for code that never runs, and
 * optimises it for size. But samples seldom see the way into a long loop, or the one call of its
 * function. So what was not seen gets 1, and what was seen a multiple of its count.
 */
public final class CountFloor {
  private static final int SCALE = 32;

  private CountFloor() {}

  public static void raise(Instance instance) {
    instance.head = raised(instance.head);
    instance.total *= SCALE;
    for (Instance.Line line : instance.lines.values()) {
      line.count = raised(line.count);
      line.callees.replaceAll((_, calls) -> raised(calls));
    }
    for (Instance.Inlinee inlinee : instance.inlinees()) {
      raise(inlinee.instance());
    }
  }

  private static long raised(long count) {
    return Math.max(1, SCALE * count);
  }
}
