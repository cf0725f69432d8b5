package dev.unspool.view.flame;

import dev.unspool.profile.ThreadStates;
import dev.unspool.profile.Timeline;

/**
 * The time of a page, which is counted in ticks from the start of what it shows.
 *
 * @param span the nanoseconds from {@code first} to the last moment
 */
record TimeScale(long first, long span, long tick) {
  static final long FINEST_TICK = 1000;
  static final TimeScale NONE = new TimeScale(0, 0, FINEST_TICK);

  static TimeScale of(Timeline timeline, ThreadStates states) {
    boolean hasThreads = !states.threads().isEmpty();
    long first = hasThreads ? Math.min(states.start(), timeline.first()) : timeline.first();
    long last = hasThreads ? Math.max(states.end(), timeline.last()) : timeline.last();
    return last - first < FINEST_TICK ? NONE : new TimeScale(first, last - first, FINEST_TICK);
  }

  boolean exists() {
    return span > 0;
  }

  long ticks(long time) {
    return (time - first) / tick;
  }

  long timeOf(long ticks) {
    return first + ticks * tick;
  }

  /** With a tick of 1, 2, 5, 10, 20 and so on, of which there are no more than so many. */
  TimeScale coarsenedTo(int ticks) {
    long least = span / ticks + 1;
    long power = FINEST_TICK;
    while (5 * power < least) {
      power *= 10;
    }
    return new TimeScale(
        first, span, power >= least ? power : 2 * power >= least ? 2 * power : 5 * power);
  }
}
