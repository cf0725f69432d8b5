package dev.unspool.record.stop;

import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.SyntheticSample;
import java.util.List;
import java.util.function.LongUnaryOperator;

/** Makes of each stop an ordinary sample, with the thread's whole stack. */
public final class StackSampler implements StopHandler {
  /**
   * Adds to a sample what only a thread that holds still can tell. It runs while the thread is
   * held, or sleeps.
   */
  public interface Hook {
    Hook NONE = _ -> {};

    void atStop(SyntheticSample sample);
  }

  private final List<Event> events;
  private final Outbox outbox;
  private final Hook hook;
  private final LongUnaryOperator periods;

  /**
   * {@code periods} turns nanoseconds of running into the events' unit, or into 0 if it cannot yet.
   */
  public StackSampler(List<Event> events, Outbox outbox, Hook hook, LongUnaryOperator periods) {
    this.events = events;
    this.outbox = outbox;
    this.hook = hook;
    this.periods = periods;
  }

  @Override
  public Hook hook() {
    return hook;
  }

  @Override
  public boolean take(Stop stop) {
    long period = periods.applyAsLong(stop.period());
    for (Event event : period == 0 ? List.<Event>of() : events) {
      if (!stop.isInSystemCall() || !event.attr().has(Field.EXCLUDE_KERNEL)) {
        SyntheticSample sample = stop.sample(event);
        hook.atStop(sample);
        outbox.add(sample, period);
      }
    }
    return period > 0;
  }
}
