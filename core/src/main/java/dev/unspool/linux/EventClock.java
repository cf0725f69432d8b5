package dev.unspool.linux;

import dev.unspool.base.FileStat;

/** The clock that times a recording's records, and its relation to the time of day. */
public final class EventClock {
  private final long ahead; // of System.nanoTime, which is CLOCK_MONOTONIC

  public EventClock(int id) {
    ahead = id == Host.CLOCK_MONOTONIC ? 0 : Host.now(id) - System.nanoTime();
  }

  public long now() {
    return System.nanoTime() + ahead;
  }

  /** In nanoseconds since 1970. If we are interrupted in here, it errs on the late side. */
  public long timeOfDay(long time) {
    long age = now() - time;
    return FileStat.now() - age;
  }

  /** The inverse, which errs on the late side too. */
  public long timeOf(long timeOfDay) {
    long age = FileStat.now() - timeOfDay;
    return now() - age;
  }
}
