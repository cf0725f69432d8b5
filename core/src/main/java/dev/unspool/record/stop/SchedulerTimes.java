package dev.unspool.record.stop;

import org.jspecify.annotations.Nullable;

/**
 * A thread's /proc/TID/schedstat. While it runs, its time can lag by a tick of the kernel's.
 *
 * @param running its nanoseconds on a CPU
 * @param queueing its nanoseconds of waiting for one
 * @param arrivals the times that it has got one
 */
record SchedulerTimes(long running, long queueing, long arrivals) {
  static final SchedulerTimes NONE = new SchedulerTimes(0, 0, 0);

  /** Null for the empty text of a thread that is gone. */
  static @Nullable SchedulerTimes parse(String text) {
    int first = text.indexOf(' ');
    int second = text.indexOf(' ', first + 1);
    return second < 0
        ? null
        : new SchedulerTimes(
            Long.parseLong(text, 0, first, 10),
            Long.parseLong(text, first + 1, second, 10),
            Long.parseLong(text.substring(second + 1).strip()));
  }
}
