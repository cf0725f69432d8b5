package dev.unspool.record.capture;

import dev.unspool.linux.PerfEvent;
import dev.unspool.linux.SystemError;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.RecordType;
import dev.unspool.record.event.PlannedEvent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A faster twin of a command's clock event, which takes over when many threads end before their
 * first tick. The period of inherited events cannot be changed, so the twin waits disabled from the
 * start. The slow clock stays on, since it brings the records of mappings, and its samples are
 * dropped.
 */
final class FastClock implements AutoCloseable {
  private static final long SHORTEST_PERIOD = 250_000;

  /** At its rate a ring must still outlast a stall of this length. */
  private static final long STALL_NANOS = 60_000_000;

  /** Each new thread gets a copy for each CPU, which on a larger machine would slow its start. */
  private static final int MOST_CPUS = 32;

  private static final List<Field> DROPPED =
      List.of(
          Field.FREQ,
          Field.ENABLE_ON_EXEC,
          Field.MMAP,
          Field.MMAP2,
          Field.MMAP_DATA,
          Field.COMM,
          Field.COMM_EXEC,
          Field.TASK,
          Field.KSYMBOL,
          Field.BUILD_ID,
          Field.NAMESPACES,
          Field.CONTEXT_SWITCH);

  private final List<PerfEvent> instances = new ArrayList<>();
  private final long slowPeriod;
  private final long period;
  private boolean isOver;

  /** It is opened on the calling thread. {@code owners} have the rings, by CPU. */
  FastClock(PlannedEvent plan, Map<Integer, PerfEvent> owners, int ringSize) {
    Attr slow = plan.kernelAttr();
    slowPeriod = plan.clockPeriod();
    period = Math.max(SHORTEST_PERIOD, STALL_NANOS * slow.get(Field.SAMPLE_STACK_USER) / ringSize);
    if (2 * period > slowPeriod || owners.size() > MOST_CPUS) {
      return;
    }
    Attr fast = slow.with(Field.SAMPLE_PERIOD, period);
    for (Field field : DROPPED) {
      fast = fast.with(field, 0);
    }
    try {
      for (Map.Entry<Integer, PerfEvent> owner : owners.entrySet()) {
        instances.add(
            PerfEvent.open(fast.toBytes(), PerfEvent.THIS_THREAD, false, owner.getKey(), null));
        instances.getLast().shareRingOf(owner.getValue());
      }
    } catch (SystemError _) {
      close(); // the slow clock will do
    }
  }

  synchronized void takeOver() {
    instances.forEach(instance -> instance.setEnabled(!isOver));
  }

  synchronized void stop() {
    isOver = true;
    takeOver();
  }

  /**
   * The records of a recording that has this one event, without the slow samples after the first
   * fast one.
   */
  RecordSource filter(RecordSource source, Events events) {
    if (instances.isEmpty()) {
      return source;
    }
    return new RecordSource() {
      private boolean isFast;

      @Override
      public @Nullable RawRecord next() {
        RawRecord record = source.next();
        for (; record != null && isSuperseded(record); record = source.next()) {
          record.release();
        }
        return record;
      }

      private boolean isSuperseded(RawRecord record) {
        if (record.type() != RecordType.SAMPLE) {
          return false;
        }
        long own = record.head(events).period();
        isFast |= own == period;
        return isFast && own == slowPeriod;
      }
    };
  }

  @Override
  public synchronized void close() {
    instances.forEach(PerfEvent::close);
    instances.clear();
  }
}
