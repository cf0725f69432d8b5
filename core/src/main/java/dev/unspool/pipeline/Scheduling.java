package dev.unspool.pipeline;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.unspool.base.Cursor;
import dev.unspool.perfdata.CommRecord;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.Trailer;
import dev.unspool.perfdata.WaitFlags;
import dev.unspool.perfdata.Wakeups;
import dev.unspool.profile.ThreadState;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Places samples in time: since when each lasts, when a wait's thread was woken, and how many
 * threads were running. It sees all records, in order.
 */
final class Scheduling {
  private final Header header;
  private final int cpus;
  private final BitSet examinedEvents = new BitSet();
  private final BitSet waitEvents = new BitSet();
  private final IntObjectHashMap<@Nullable Wakeups> wakeupEvents = new IntObjectHashMap<>();
  private final IntLongHashMap forkedAt = new IntLongHashMap();
  private final IntLongHashMap throttledAt = new IntLongHashMap();
  private final IntLongHashMap wokenAt = new IntLongHashMap();
  private final IntHashSet running = new IntHashSet();

  /** The threads of which it is known whether they run. Any other does once it is sampled. */
  private final IntHashSet known = new IntHashSet();

  private final boolean hasSwitches;
  private long firstTime;

  Scheduling(Header header) {
    this.header = header;
    hasSwitches = header.events().haveSwitches();
    Cursor counts = header.feature(Feature.CPU_COUNT);
    int stated = counts == null || counts.remaining() < Integer.BYTES ? 0 : counts.s32();
    cpus = stated > 0 ? stated : Integer.MAX_VALUE;
  }

  /** {@code tid} is the thread that the record is about. */
  void apply(RawRecord record, Trailer trailer, int tid) {
    firstTime = firstTime > 0 ? firstTime : trailer.time();
    switch (record.type()) {
      case RecordType.SWITCH, RecordType.SWITCH_CPU_WIDE ->
          setRunning(tid, (record.misc() & RawRecord.SWITCH_OUT) == 0);
      case RecordType.COMM -> {
        if (hasSwitches && CommRecord.of(record).isExec()) {
          setRunning(tid, true);
        }
      }
      case RecordType.FORK -> forkedAt.put(tid, trailer.time());
      case RecordType.THROTTLE -> throttledAt.put(tid, trailer.time());
      case RecordType.EXIT -> {
        forkedAt.remove(tid);
        throttledAt.remove(tid);
        wokenAt.remove(tid);
        if (hasSwitches) {
          setRunning(tid, false); // no switch follows
        }
      }
      default -> {}
    }
  }

  private void setRunning(int tid, boolean runs) {
    known.add(tid);
    if (runs && tid > 0) {
      running.add(tid);
    } else {
      running.remove(tid);
    }
  }

  void place(Sample sample) {
    Event event = sample.event;
    if (!examinedEvents.get(event.index())) {
      examine(event);
    }
    int tid = sample.head().tid();
    long time = sample.head().time();
    firstTime = firstTime > 0 ? firstTime : time;
    sample.time = time;
    sample.start = time;
    sample.wokenAt = Sample.NOT_WOKEN;
    sample.wakes = 0;
    sample.state = ThreadState.RUNNING;
    Wakeups wakeups = wakeupEvents.isEmpty() ? null : wakeupEvents.get(event.index());
    if (waitEvents.get(event.index())) {
      placeWait(sample, tid);
    } else if (wakeups != null) {
      sample.wakes = wakeups.woken(sample.fields().raw());
      wokenAt.put(sample.wakes, time);
    } else if (sample.isPlaceholder()) {
      sample.start = unsampledSince(sample, tid);
    } else if (hasSwitches && !known.contains(tid)) {
      setRunning(tid, true);
    }
    sample.parallelism = Math.clamp(running.size(), 1, cpus);
  }

  private void examine(Event event) {
    examinedEvents.set(event.index());
    waitEvents.set(event.index(), event.isOffCpu());
    Wakeups wakeups = Wakeups.of(header.tracepointOf(event));
    if (wakeups != null) {
      wakeupEvents.put(event.index(), wakeups);
    }
  }

  /** perf gives the waits that it has added up a time beyond all others, which is negative here. */
  private void placeWait(Sample wait, int tid) {
    int flags = wait.record.misc();
    wait.start = wait.time > 0 ? Math.clamp(wait.time - wait.period(), 1, wait.time) : wait.time;
    if ((flags & WaitFlags.PREEMPTED) != 0) {
      wait.state = ThreadState.RUNNABLE;
      return;
    }
    wait.state = (flags & WaitFlags.BLOCKED) != 0 ? ThreadState.BLOCKED : ThreadState.NOT_RUNNING;
    long woken = wokenAt.remove(tid);
    if (woken > 0 && woken >= wait.start && woken <= wait.time) {
      wait.wokenAt = woken;
    }
  }

  /**
   * Time that was not sampled is told when it is noticed. Unless it is that of a throttling, all
   * that is known is that it lies within its thread's life. It may include the rests of earlier
   * threads, and so be longer than that.
   */
  private long unsampledSince(Sample sample, int tid) {
    if (sample.time <= 0) {
      return sample.time;
    }
    long latest = sample.time - (sample.event.isTime() ? Math.max(0, sample.period()) : 0);
    long since = throttledAt.get(tid) == latest ? latest : Math.min(latest, forkedAt.get(tid));
    return Math.min(sample.time, Math.max(since, firstTime));
  }
}
