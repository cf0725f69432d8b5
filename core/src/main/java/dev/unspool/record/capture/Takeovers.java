package dev.unspool.record.capture;

import dev.unspool.linux.Host;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.SampleRecord;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The processes whose samples of one event come from stops, so that the kernel's are dropped. */
final class Takeovers {
  private final @Nullable Event event;
  private final Map<Integer, Long> since = new ConcurrentHashMap<>();
  private final AtomicLong droppedWeight = new AtomicLong();
  private final AtomicLong sampledNanos = new AtomicLong();

  Takeovers(@Nullable Event event) {
    this.event = event;
  }

  void add(int pid) {
    since.put(pid, Host.now((int) Objects.requireNonNull(event).attr().get(Field.CLOCKID)));
  }

  void remove(int pid) {
    since.remove(pid);
  }

  boolean replaces(Event sampled, SampleRecord sample) {
    Long begin = since.isEmpty() || !sampled.equals(event) ? null : since.get(sample.pid());
    boolean isReplaced = begin != null && sample.time() >= begin;
    droppedWeight.addAndGet(isReplaced ? sample.period() : 0);
    return isReplaced;
  }

  /** Time in the event's unit. The dropped samples tell how many cycles a nanosecond has. */
  long periodOf(long nanos) {
    if (event == null || event.isTime()) {
      return nanos;
    }
    long weight = droppedWeight.get();
    return weight == 0
        ? 0
        : (long) ((double) nanos * (double) weight / (double) sampledNanos.addAndGet(nanos));
  }
}
