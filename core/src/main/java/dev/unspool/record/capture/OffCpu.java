package dev.unspool.record.capture;

import com.carrotsearch.hppc.IntHashSet;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.unspool.perfdata.Chunk;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.perfdata.SampleType;
import dev.unspool.perfdata.SyntheticSample;
import dev.unspool.perfdata.TaskRecord;
import dev.unspool.perfdata.Trailer;
import dev.unspool.perfdata.WaitFlags;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Queue;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Weighs waiting. The sample that is taken as a thread leaves its CPU is held back until the thread
 * runs again, and then goes on with that time, with the nanoseconds between for its period, and
 * with its {@link WaitFlags}.
 */
final class OffCpu implements RecordSource {

  private static final int IDLE_THREAD = 0;
  private static final int RECENT_DEATHS = 64;

  // A sample begins with its header, identifier, ip, pid and tid, and time.
  private static final int MISC_AT = 4;
  private static final int TID_AT = 28;
  private static final int TIME_AT = 32;

  private final RecordSource source;
  private final Events events;
  private final Event event;
  private final LongSupplier endTime;

  /** While the event is off, the end of a wait goes unseen. So all waits end at each of these. */
  private final Queue<Long> pauses;

  private final int usualFlags;

  private final int periodAt;
  private final SampleRecord kept = new SampleRecord();
  private final SampleRecord added = new SampleRecord();
  private final RawRecord.Pool records = new RawRecord.Pool();
  private final IntObjectHashMap<RawRecord> waiting = new IntObjectHashMap<>();

  /**
   * A thread may wait for hours, so its sample is copied out: here by the power of two it needs.
   */
  private final List<ArrayDeque<Chunk>> pools = new ArrayList<>();

  /** The threads that have been seen to leave or get a CPU since the last pause. */
  private final IntHashSet switching = new IntHashSet();

  /** For each thread that is off its CPU, the flag that tells why. */
  private final IntIntHashMap causes = new IntIntHashMap();

  private final int[] dead = new int[RECENT_DEATHS];
  private int deaths;
  private final ArrayDeque<RawRecord> ready = new ArrayDeque<>();
  private boolean hasEnded;

  /**
   * @param usualFlags those that every wait has
   * @param endTime is asked once the source has ended, for the threads that are still waiting
   */
  OffCpu(
      RecordSource source,
      Events events,
      Event event,
      int usualFlags,
      Queue<Long> pauses,
      LongSupplier endTime) {
    this.usualFlags = usualFlags;
    this.pauses = pauses;
    this.source = source;
    this.events = events;
    this.event = event;
    this.endTime = endTime;

    periodAt =
        TIME_AT + 8 + (event.has(SampleType.ADDR) ? 8 : 0) + (event.has(SampleType.CPU) ? 8 : 0);
    for (int power = 0; power < Integer.SIZE; power++) {
      pools.add(new ArrayDeque<>());
    }
  }

  @Override
  public @Nullable RawRecord next() {
    while (ready.isEmpty() && !hasEnded) {
      RawRecord record = source.next();
      hasEnded = record == null;
      for (Long pause;
          (pause = pauses.peek()) != null && (record == null || events.timeOf(record) > pause); ) {
        endAll(pauses.remove());
        switching.clear();
        causes.clear();
      }
      if (record == null) {
        endAll(endTime.getAsLong());
      } else {
        take(record);
      }
    }
    return ready.poll();
  }

  private void take(RawRecord record) {
    boolean isSwitch =
        record.type() == RecordType.SWITCH || record.type() == RecordType.SWITCH_CPU_WIDE;
    if (isSwitch && events.of(record).index() == event.index()) { // others are --switch-events'
      switched(record);
      record.release();
    } else if (record.type() == RecordType.SAMPLE && events.of(record).index() == event.index()) {
      sampled(record);
      record.release();
    } else {
      if (record.type() == RecordType.EXIT) {
        exited(TaskRecord.of(record).tid());
      } else if (record.type() == RecordType.FORK) {
        forked(TaskRecord.of(record).tid());
      } else if (record.type() == RecordType.SAMPLE && record.isInUserSpace()) {
        forget(record.bytes().getInt(record.at() + TID_AT)); // if it waits, it is for our stop
      }
      ready.add(record);
    }
  }

  /** The kernel samples a thread as it leaves. A sample in user mode was read while it slept. */
  private void sampled(RawRecord record) {
    int tid = record.bytes().getInt(record.at() + TID_AT);
    long since = record.bytes().getLong(record.at() + TIME_AT);
    if (record.isInUserSpace()) {
      RawRecord blank = waiting.get(tid);
      if (blank != null && blank.isInKernel() && blank.bytes().getLong(TIME_AT) <= since) {
        addUserChain(blank, record);
        return;
      } else if (blank == null ? switching.contains(tid) : blank.bytes().getLong(TIME_AT) > since) {
        return; // that wait is over
      }
      since = blank == null ? since : blank.bytes().getLong(TIME_AT);
      causes.putIfAbsent(tid, WaitFlags.BLOCKED);
    }
    Chunk copy = chunkFor(record.size());
    record.copyTo(copy.bytes(), record.at(), record.end());
    copy.bytes().putLong(TIME_AT, since);
    hold(copy, record.position());
  }

  /** The kernel's sample of a wait is the better one, but for what a runtime has read during it. */
  private void addUserChain(RawRecord held, RawRecord read) {
    kept.parse(held, event);
    added.parse(read, event);
    if (event.hasDumps() && added.chainLength() > 0) {
      kept.hideUserChain();
      Chunk both = chunkFor(held.size() + Long.BYTES * added.chainLength());
      held.copyTo(both.bytes(), held.at(), kept.chainAt() + Long.BYTES * kept.chainLength());
      read.copyTo(both.bytes(), added.chainAt(), added.afterChain());
      held.copyTo(both.bytes(), kept.afterChain(), held.end());
      both.bytes()
          .putLong(kept.chainAt() - Long.BYTES, (long) kept.chainLength() + added.chainLength());
      RawRecord.endAtPosition(both.bytes(), 0);
      hold(both, held.position());
    }
  }

  /** A CPU's events go on to see a dead thread leave, which is no wait. */
  private void exited(int tid) {
    switching.remove(tid);
    causes.remove(tid);
    forget(tid);
    dead[deaths] = tid;
    deaths = (deaths + 1) % dead.length;
  }

  private void forked(int tid) {
    for (int i = 0; i < dead.length; i++) {
      dead[i] = dead[i] == tid ? IDLE_THREAD : dead[i];
    }
  }

  private boolean isDead(int tid) {
    for (int other : dead) {
      if (other == tid) {
        return true;
      }
    }
    return false;
  }

  private void switched(RawRecord record) {
    Trailer who = Trailer.of(record, events);
    switching.add(who.tid());
    if ((record.misc() & RawRecord.SWITCH_OUT) == 0) {
      end(who.tid(), who.time());
      return;
    }
    boolean isPreempted = (record.misc() & RawRecord.SWITCH_PREEMPTED) != 0;
    causes.put(who.tid(), isPreempted ? WaitFlags.PREEMPTED : WaitFlags.BLOCKED);
    if (!waiting.containsKey(who.tid())) {
      hold(blank(who), record.position());
    }
  }

  /**
   * Only the kernel can be sampled at a switch. Who may not do so gets the time, and later perhaps
   * a stack.
   */
  private Chunk blank(Trailer who) {
    byte[] sample =
        new SyntheticSample(event, who.pid(), who.tid()).onCpu(who.cpu()).toBytes(who.time(), 0);
    Chunk chunk = chunkFor(sample.length);
    chunk.bytes().put(sample);
    return chunk;
  }

  private Chunk chunkFor(int size) {
    int power = Integer.SIZE - Integer.numberOfLeadingZeros(size - 1);
    Chunk chunk = pools.get(power).pollLast();
    if (chunk == null) {
      ByteBuffer bytes = ByteBuffer.allocateDirect(1 << power).order(ByteOrder.nativeOrder());
      chunk = new Chunk(bytes, pools.get(power));
    }
    chunk.bytes().clear();
    return chunk;
  }

  private void hold(Chunk chunk, long position) {
    RawRecord sample = records.take(chunk, 0, chunk.bytes().position(), position);
    int tid = chunk.bytes().getInt(TID_AT);
    forget(tid);
    if (tid <= IDLE_THREAD || isDead(tid)) {
      sample.release();
    } else {
      waiting.put(tid, sample);
    }
  }

  private void forget(int tid) {
    RawRecord stale = waiting.remove(tid);
    if (stale != null) {
      stale.release();
    }
  }

  /** Passes on the wait of a thread, if it has one. */
  private void end(int tid, long now) {
    int flags = usualFlags | causes.remove(tid);
    RawRecord sample = waiting.remove(tid);
    if (sample != null) {
      ByteBuffer bytes = sample.bytes();
      long since = bytes.getLong(TIME_AT);
      bytes.putShort(MISC_AT, (short) (sample.misc() | flags));
      bytes.putLong(periodAt, Math.max(0, now - since)).putLong(TIME_AT, Math.max(now, since));
      ready.add(sample);
    }
  }

  private void endAll(long now) {
    int[] threads = waiting.keys().toArray();
    Arrays.sort(threads);
    for (int tid : threads) {
      end(tid, now);
    }
  }
}
