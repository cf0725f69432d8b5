package dev.unspool.record.capture;

import dev.unspool.perfdata.Chunk;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.PerfData;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.perfdata.SyntheticRecords;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/**
 * The rings of a large machine, in memory. A thread named "kernel" writes stored samples into them,
 * laid out as the kernel does, as if each CPU ran one thread of the stored process.
 */
public final class ReplayedRings implements Source {
  private static final long PERIOD_NANOS = 1_000_000_000 / 999;

  /** Above the highest that Linux gives, so that no real process is read. */
  private static final int PID = 1 << 23;

  private static final int PID_AT = 16;
  private static final int TIME_AT = 24;
  private static final int RECORD_SIZE = 0xfff8;

  /** A sample up to the end of what its dump has, and where that dump starts. */
  private record Stored(ByteBuffer bytes, int dumpAt) {}

  private static final class Ring {
    final ByteBuffer bytes;
    final Chunk chunk;
    volatile long head;
    volatile long tail;

    Ring(int size) {
      bytes = ByteBuffer.allocateDirect(size).order(ByteOrder.nativeOrder());
      chunk = new Chunk(bytes, null);
    }

    void put(long position, ByteBuffer part) {
      int at = (int) position & (bytes.capacity() - 1);
      int fitting = Math.min(part.limit(), bytes.capacity() - at);
      bytes.put(at, part, 0, fitting).put(0, part, fitting, part.limit() - fitting);
    }

    void putLong(long position, long word) {
      bytes.putLong((int) position & (bytes.capacity() - 1), word);
    }
  }

  private final List<Ring> rings = new ArrayList<>();
  private final List<Stored> samples;
  private final SyntheticRecords mappings;
  private volatile boolean isOver;
  private final AtomicLong written = new AtomicLong();
  private final AtomicLong lost = new AtomicLong();

  /** Adds them to a capture of one event, of which {@code stored} has the samples with dumps. */
  public ReplayedRings(Capture capture, PerfData stored, int cpus) {
    Map<Integer, List<Stored>> byProcess = new HashMap<>();
    List<MmapRecord> mapped = new ArrayList<>();
    SampleRecord fields = new SampleRecord();
    Event event = capture.header().events().all().getFirst();
    RecordSource records = stored.records();
    for (RawRecord record; (record = records.next()) != null; record.release()) {
      if (record.type() == RecordType.MMAP2) {
        mapped.add(MmapRecord.of(record));
      } else if (record.type() == RecordType.SAMPLE) {
        fields.parse(record, event);
        if (fields.hasDump()) {
          int dumpAt = fields.stackAt() - record.at();
          byte[] bytes = new byte[dumpAt + fields.stackSize()];
          record.bytes().get(record.at(), bytes);
          byProcess
              .computeIfAbsent(fields.pid(), _ -> new ArrayList<>())
              .add(new Stored(ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()), dumpAt));
        }
      }
    }
    Map.Entry<Integer, List<Stored>> most =
        Collections.max(byProcess.entrySet(), Comparator.comparingInt(e -> e.getValue().size()));
    int busiest = most.getKey();
    samples = most.getValue();
    mappings = new SyntheticRecords(event).madeBy(PID, PID, System.nanoTime());
    mapped.stream().filter(mmap -> mmap.pid() == busiest).forEach(m -> mappings.add(m.in(PID)));
    while (rings.size() < cpus) {
      rings.add(new Ring(Rings.sizeFor(capture.planned(), cpus)));
    }
    capture.add(this);
  }

  /** The mean bytes of stack in a sample. */
  public long dumpSize() {
    return samples.stream().mapToLong(s -> s.bytes().limit() - s.dumpAt()).sum() / samples.size();
  }

  /**
   * The CPUs begin one by one within so long, since few cores also have the recorder to compile.
   */
  public void start(long warmUpNanos) {
    Thread.ofPlatform().name("kernel").daemon().start(() -> sample(warmUpNanos));
  }

  private void sample(long warmUpNanos) {
    long begin = System.nanoTime();
    for (int tick = 0; !isOver; tick++) {
      LockSupport.parkNanos(begin + tick * PERIOD_NANOS - System.nanoTime());
      long running = Math.min(rings.size(), 1 + tick * PERIOD_NANOS * rings.size() / warmUpNanos);
      for (int cpu = 0; cpu < running; cpu++) {
        int place = (tick + cpu * samples.size() / rings.size()) % samples.size();
        write(rings.get(cpu), samples.get(place), PID + cpu);
      }
    }
  }

  private void write(Ring ring, Stored sample, int tid) {
    long head = ring.head;
    if (head + RECORD_SIZE - ring.tail > ring.bytes.capacity()) {
      lost.incrementAndGet();
      return;
    }
    ByteBuffer fields = sample.bytes();

    fields.putShort(6, (short) RECORD_SIZE).putInt(PID_AT, PID).putInt(PID_AT + 4, tid);
    fields.putLong(TIME_AT, System.nanoTime());
    fields.putLong(sample.dumpAt() - Long.BYTES, (long) RECORD_SIZE - sample.dumpAt() - Long.BYTES);
    ring.put(head, fields);
    ring.putLong(head + RECORD_SIZE - Long.BYTES, (long) fields.limit() - sample.dumpAt());
    ring.head = head + RECORD_SIZE;
    written.incrementAndGet();
  }

  public long written() {
    return written.get();
  }

  /** The samples that found their ring full. */
  public long lost() {
    return lost.get();
  }

  @Override
  public void moveTo(Copier copier) {
    for (byte[] record; (record = mappings.poll()) != null; ) {
      copier.add(record);
    }
    for (Ring ring : rings) {
      for (long tail = ring.tail, head = ring.head; tail != head; ring.tail = tail) {
        tail += copier.copy(ring.chunk, tail);
      }
    }
  }

  @Override
  public void finish() {
    isOver = true;
  }

  @Override
  public boolean await(int millis) {
    throw new UnsupportedOperationException("the drain waits for the real rings");
  }

  @Override
  public void setSampling(boolean isOn) {}

  @Override
  public void wake() {}

  @Override
  public void close() {}
}
