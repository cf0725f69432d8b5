package dev.unspool.pipeline;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.PairIndex;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Event;

/** The last value of each counter that samples read. */
final class CounterReadings {
  private final PairIndex counters = new PairIndex();
  private final LongArrayList values = new LongArrayList();

  /** How far a counter has moved since it was last read. */
  long advance(Event event, long id, int tid, long value) {
    // Each thread counts for itself under the id of the event that it inherited.
    int counter = counters.intern(event.attr().has(Attr.Field.INHERIT) ? tid : 0, id);
    values.resize(counters.size());
    long last = values.set(counter, value);
    return value < last ? value : value - last; // a lower value is a new thread's, with an old id
  }
}
