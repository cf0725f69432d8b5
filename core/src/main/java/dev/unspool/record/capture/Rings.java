package dev.unspool.record.capture;

import dev.unspool.base.Failure;
import dev.unspool.linux.Host;
import dev.unspool.linux.PerfEvent;
import dev.unspool.linux.Poll;
import dev.unspool.linux.Ring;
import dev.unspool.linux.SystemError;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.record.event.PlannedEvent;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.BooleanSupplier;

/** One ring for each CPU, which all events of that CPU write to. */
final class Rings implements AutoCloseable {
  /** A ring is sized to outlast a stall of the drain for this part of a second. */
  private static final int STALLS_PER_SECOND = 4;

  private static final long SMALLEST = 1 << 20;
  private static final long LARGEST = 32 << 20;
  private static final long LARGEST_TOTAL = 512 << 20;

  /** Below this not even one sample with the largest dump would fit. */
  private static final int LAST_RESORT = 128 << 10;

  private static final long SAMPLE_SIZE_GUESS = 256;
  private static final long RATE_GUESS = 20_000;
  private static final long LAST_CLOCK_EVENT = 1; // cpu-clock and task-clock count nanoseconds

  private final List<Ring> rings = new ArrayList<>();
  private final List<ArrayDeque<PerfEvent>> living = new ArrayList<>();
  private final Poll poll;

  /** With a {@code size} of 0 they suit the events, or are as near to that as is allowed. */
  Rings(Collection<List<PerfEvent>> byCpu, List<PlannedEvent> events, int size) {
    map(byCpu, size == 0 ? sizeFor(events, byCpu.size()) : size, size == 0);
    try {
      poll = new Poll(rings.size());
      for (List<PerfEvent> instances : byCpu) {
        for (PerfEvent instance : instances.subList(1, instances.size())) {
          instance.shareRingOf(instances.getFirst());
        }
        poll.watch(living.size(), instances.getFirst());
        living.add(new ArrayDeque<>(instances));
      }
    } catch (SystemError error) {
      unmap();
      throw new Failure("cannot connect the events to their rings: " + error.getMessage());
    }
  }

  private void map(Collection<List<PerfEvent>> byCpu, int size, boolean mayShrink) {
    try {
      for (List<PerfEvent> instances : byCpu) {
        rings.add(Ring.map(instances.getFirst(), Math.max(size, Host.pageSize())));
      }
    } catch (SystemError error) {
      unmap();
      if (!mayShrink || size <= LAST_RESORT) {
        throw Refusals.ofRing(size, byCpu.size(), error);
      }
      map(byCpu, size / 2, true);
    }
  }

  static int sizeFor(List<PlannedEvent> events, int cpus) {
    long bytesPerSecond = 0;
    for (PlannedEvent event : events) {
      Attr attr = event.kernelAttr();
      bytesPerSecond += rateOf(attr) * (SAMPLE_SIZE_GUESS + attr.get(Field.SAMPLE_STACK_USER));
    }
    long wanted = 2 * Long.highestOneBit(bytesPerSecond / STALLS_PER_SECOND);
    long largest = Math.min(LARGEST, Long.highestOneBit(LARGEST_TOTAL / cpus));
    return (int) Math.max(SMALLEST, Math.min(wanted, largest));
  }

  private static long rateOf(Attr attr) {
    long period = attr.get(Field.SAMPLE_PERIOD);
    if (attr.has(Field.FREQ) || period == 0) {
      return period;
    }
    boolean isClock =
        attr.get(Field.TYPE) == Event.SOFTWARE && attr.get(Field.CONFIG) <= LAST_CLOCK_EVENT;
    return isClock ? 1_000_000_000 / period : RATE_GUESS;
  }

  List<Ring> all() {
    return rings;
  }

  /** Waits for a ring to fill. False once every recorded thread has ended. */
  boolean await(int millis) {
    poll.await(millis);
    return isAlive();
  }

  /** The same, but any record ends the wait within a pause, and so does {@code isOver}. */
  boolean awaitAny(int millis, BooleanSupplier isOver) {
    int pause = Math.min(millis, Capture.PAUSE_MILLIS);
    poll.awaitAny(rings.toArray(new Ring[0]), pause, millis / Capture.PAUSE_MILLIS, isOver);
    return isAlive();
  }

  private boolean isAlive() {
    boolean isAlive = false;
    for (int slot = 0; slot < living.size(); slot++) {
      ArrayDeque<PerfEvent> instances = living.get(slot);
      if (poll.hasEnded(slot)) { // any instance is woken by its ring, so one is enough to watch
        instances.remove();
        poll.watch(slot, instances.peek());
      }
      isAlive |= !instances.isEmpty();
    }
    return isAlive;
  }

  /** Any thread may call this. No later wait takes any time. */
  void wake() {
    poll.wake();
  }

  private void unmap() {
    for (Ring ring : rings) {
      ring.close();
    }
    rings.clear();
  }

  @Override
  public void close() {
    poll.close();
    unmap();
  }
}
