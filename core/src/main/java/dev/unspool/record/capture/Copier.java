package dev.unspool.record.capture;

import dev.unspool.isa.Architecture;
import dev.unspool.isa.Architectures;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.Chunk;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.perfdata.SampleType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Copies records from a ring to the backlog, and of each dump only what the kernel filled. When the
 * backlog grows it first shortens dumps, then drops samples; it drops no other record.
 */
final class Copier {
  static final int SHORT_DUMP = 4 << 10;

  private static final int LOST_COUNT_AT = 16;
  private static final int MOST_PROCESSES = 16;

  private final Events events;
  private final Backlog backlog;
  private final long limit;

  private final RawRecord.Pool records = new RawRecord.Pool();
  private final SampleRecord fields = new SampleRecord();
  private final Chunk seam =
      new Chunk(ByteBuffer.allocateDirect(1 << 16).order(ByteOrder.nativeOrder()), null);
  private final long[] ringBytes;
  private final Architecture host = (Architecture) Architectures.host();
  private final DumpEnds dumpEnds = new DumpEnds();
  private long freshBytes;
  private boolean hasUrgent;
  private @Nullable Set<Integer> sampled;
  private volatile @Nullable Takeovers takeovers;
  private boolean readsCommandLines;
  private long lastTime;
  private long shortened;
  private long dropped;
  private long overrun;
  private long throttled;

  /** Samples are dropped when the backlog holds {@code limit} bytes, and shortened from half. */
  Copier(Events events, Backlog backlog, long limit) {
    this.events = events;
    this.backlog = backlog;
    this.limit = limit;
    ringBytes = new long[events.all().size()];
  }

  /** Copies the record at a position of the ring, and gives its size there. */
  int copy(Chunk ring, long position) {
    RawRecord record = recordAt(ring, position);
    int size = record.size();
    if (sampled != null) {
      note(record, sampled);
    }
    if (record.type() == RecordType.SAMPLE) {
      copySample(record);
    } else {
      hasUrgent = true;
      count(record);
      record.copyTo(backlog.add(size), record.at(), record.end());
      addCommandLine(record);
    }
    record.release();
    return size;
  }

  private RawRecord recordAt(Chunk ring, long position) {
    ByteBuffer data = ring.bytes();
    int at = (int) position & (data.capacity() - 1);
    int size = RawRecord.sizeAt(data, at);
    int beforeEnd = data.capacity() - at;
    if (size <= beforeEnd) {
      return records.take(ring, at, size, 0);
    }
    seam.bytes().put(0, data, at, beforeEnd).put(beforeEnd, data, 0, size - beforeEnd);
    return records.take(seam, 0, size, 0);
  }

  /** Passes on a record that the recorder has made. */
  void add(byte[] made) {
    hasUrgent = true;
    RawRecord record = records.take(made, 0);
    boolean isSample = record.type() == RecordType.SAMPLE;
    if (isSample) {
      ringBytes[events.of(record).index()] += made.length;
    }
    addCommandLine(record);
    record.release();
    if (isSample && backlog.bytesHeld() >= limit) {
      dropped++;
    } else {
      backlog.add(made);
    }
  }

  void readCommandLines() {
    readsCommandLines = true;
  }

  private void addCommandLine(RawRecord record) {
    byte[] arguments = readsCommandLines ? CommandLines.recordFor(record, events) : null;
    if (arguments != null) {
      backlog.add(arguments);
    }
  }

  void dropReplaced(Takeovers replaced) {
    takeovers = replaced;
  }

  private void count(RawRecord record) {
    if (record.type() == RecordType.LOST) {
      overrun += record.bytes().getLong(record.at() + LOST_COUNT_AT);
    } else if (record.type() == RecordType.THROTTLE) {
      throttled++;
    }
  }

  private void copySample(RawRecord record) {
    Event event = events.of(record);
    ringBytes[event.index()] += record.size();
    long held = backlog.bytesHeld();
    if (held >= limit) {
      dropped++;
      return;
    }
    fields.parse(record, event);
    if (takeovers != null && takeovers.replaces(event, fields)) {
      return;
    }
    int dumpAt = fields.stackAt();
    int reserved = event.has(SampleType.STACK_USER) ? (int) record.bytes().getLong(dumpAt - 8) : 0;
    int kept = fields.stackSize();
    if (fields.hasDump()) {
      hasUrgent |= dumpEnds.mayBeCut(fields.tid(), stackPointer(event) + kept, kept == reserved);
    }
    if (held >= limit / 2 && kept > SHORT_DUMP) {
      kept = SHORT_DUMP;
      shortened++;
    }
    int room = Math.min(reserved, Math.max(8, (kept + 7) & ~7));
    ByteBuffer out = backlog.add(record.size() - reserved + room);
    freshBytes += record.size() - reserved + room;
    int start = out.position();
    if (reserved == 0) {
      record.copyTo(out, record.at(), record.end());
      return;
    }
    record.copyTo(out, record.at(), dumpAt + room);
    out.putLong(out.position() - room - 8, room).putLong(kept);
    record.copyTo(out, dumpAt + reserved + 8, record.end());
    RawRecord.endAtPosition(out, start);
  }

  private long stackPointer(Event event) {
    long below = (1L << host.sampleBit(host.sp(), host, event.userRegisters())) - 1;
    int word = Long.bitCount(event.userRegisters() & below);
    return fields.bytes().getLong(fields.registersAt() + Long.BYTES * word);
  }

  /** Asks whether it is time to pass on the records so far. If so, it counts anew from here. */
  boolean isDue(Handover handover, long nowMillis) {
    boolean isDue = handover.isDue(nowMillis, freshBytes, hasUrgent);
    if (isDue) {
      freshBytes = 0;
      hasUrgent = false;
    }
    return isDue;
  }

  void endRound(int misc) {
    backlog
        .add(RawRecord.HEADER_SIZE)
        .putInt(RecordType.FINISHED_ROUND)
        .putShort((short) misc)
        .putShort((short) RawRecord.HEADER_SIZE);
  }

  long ringBytes(int event) {
    return ringBytes[event];
  }

  /** The records that are copied next, up to {@link #endOverflow}, come from a full ring. */
  void beginOverflow() {
    sampled = new HashSet<>();
  }

  private void note(RawRecord record, Set<Integer> processes) {
    lastTime = events.timeOf(record);
    if (record.type() == RecordType.SAMPLE && processes.size() < MOST_PROCESSES) {
      processes.add(record.head(events).pid());
    }
  }

  /** The maps are read here, since the pipeline may be behind by more than a process's life. */
  Overflow endOverflow() {
    Map<Integer, byte[]> maps = new HashMap<>();
    for (int pid : Objects.requireNonNull(sampled)) {
      maps.put(pid, Proc.bytes("/proc/" + pid + "/maps", Integer.MAX_VALUE));
    }
    sampled = null;
    return new Overflow(lastTime, maps);
  }

  /**
   * @param counted the kernel's own count, which has skipped samples too
   * @param wasFull a ring was full, perhaps with no later record to tell what it lost
   */
  Losses losses(long counted, boolean wasFull) {
    long untold = Math.max(0, counted - overrun);
    return wasFull
        ? new Losses(shortened, dropped, overrun + untold, 0, throttled)
        : new Losses(shortened, dropped, overrun, untold, throttled);
  }
}
