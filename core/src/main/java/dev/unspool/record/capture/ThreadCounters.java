package dev.unspool.record.capture;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntLongHashMap;
import dev.unspool.linux.Host;
import dev.unspool.linux.PerfEvent;
import dev.unspool.linux.Proc;
import dev.unspool.linux.Ring;
import dev.unspool.linux.SystemError;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.record.account.ThreadCounts;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntPredicate;

/**
 * Counts, beside a sampling event, what each thread has had of it. With {@code inherit_stat} the
 * kernel writes a READ record for each CPU as a child exits, all from the CPU that it exits on. A
 * ring bears only one writer at a time, so these records have small rings of their own, where a
 * collision can cost no sample.
 */
final class ThreadCounters implements ThreadCounts, AutoCloseable {
  private static final int RING_SIZE = 128 << 10;
  private static final int READ_SIZE = 24;
  private static final int TID_AT = 12;
  private static final int COUNT_AT = 16;

  /** A thread's READ record follows its EXIT record, unless it loses its CPU between the two. */
  private static final long LONGEST_DELAY_NANOS = 20_000_000;

  private static final long PAUSE_NANOS = 100_000;
  private static final List<Field> KEPT =
      List.of(
          Field.TYPE,
          Field.CONFIG,
          Field.EXCLUDE_USER,
          Field.EXCLUDE_KERNEL,
          Field.EXCLUDE_HV,
          Field.EXCLUDE_GUEST,
          Field.DISABLED,
          Field.ENABLE_ON_EXEC,
          Field.INHERIT);

  private final int clock;
  private final Runnable hastening;

  /** Each counts, on one CPU, a target thread and all that it starts. */
  private final List<PerfEvent> families = new ArrayList<>();

  private final List<Ring> rings = new ArrayList<>();

  /** The scheduler's time of each target thread when counting began. */
  private final Map<Integer, Long> baselines = new ConcurrentHashMap<>();

  // Of the threads that have exited: their counts, and how many CPUs have told theirs.
  private final IntLongHashMap finished = new IntLongHashMap();
  private final IntIntHashMap reports = new IntIntHashMap();
  private final boolean isTime;
  private int cpus;

  /** What the kernel refuses goes uncounted, since a thread may end or a limit be reached. */
  ThreadCounters(Event sampling, IntPredicate runsOn, List<Integer> threads, Runnable hastening) {
    this.hastening = hastening;
    isTime = sampling.isTime();
    clock = (int) sampling.attr().get(Field.CLOCKID);
    Attr attr = Attr.empty().with(Field.INHERIT_STAT, 1);
    for (Field field : KEPT) {
      attr = attr.with(field, sampling.attr().get(field));
    }
    BitSet online = Proc.onlineCpus();
    boolean hasRoom = Host.hasRoomForFiles((long) threads.size() * online.cardinality());
    for (int cpu = online.nextSetBit(0); cpu >= 0; cpu = online.nextSetBit(cpu + 1)) {
      if (runsOn.test(cpu) && hasRoom) {
        open(attr.toBytes(), threads, cpu);
        cpus++;
      }
    }
    threads.forEach(tid -> baselines.put(tid, 0L));
  }

  private void open(byte[] attr, List<Integer> threads, int cpu) {
    PerfEvent owner = null;
    for (int tid : threads) {
      try {
        PerfEvent family = PerfEvent.open(attr, tid, false, cpu, null);
        families.add(family);
        if (owner != null) {
          family.shareRingOf(owner);
        } else {
          rings.add(map(family, Math.max(RING_SIZE, Host.pageSize())));
          owner = family;
        }
      } catch (SystemError _) {
        // What is not known by thread is charged to the root.
      }
    }
  }

  private static Ring map(PerfEvent event, int size) throws SystemError {
    try {
      return Ring.map(event, size);
    } catch (SystemError error) {
      if (size <= Host.pageSize()) {
        throw error;
      }
      return map(event, size / 2);
    }
  }

  void setEnabled(boolean enabled) {
    families.forEach(family -> family.setEnabled(enabled));
    if (enabled) {
      baselines.replaceAll((tid, _) -> scheduledTime(tid));
    }
  }

  /** A target thread is no child, so it has no record. */
  @Override
  public long atExit(int tid, long time) {
    if (baselines.containsKey(tid) || rings.size() < Math.max(1, cpus)) {
      return UNKNOWN;
    }
    boolean isLate = false;
    while (reports.get(tid) < cpus && !isLate) {
      isLate = Host.now(clock) - time > LONGEST_DELAY_NANOS;
      rings.forEach(this::empty);
      if (reports.get(tid) < cpus && !isLate) {
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
    long count = finished.remove(tid);
    return reports.remove(tid) == cpus ? count : UNKNOWN;
  }

  /** Each field is aligned to its size, so none is split by the ring's end. */
  private void empty(Ring ring) {
    ByteBuffer data = ring.data();
    int mask = data.capacity() - 1;
    long head = ring.head();
    for (long at = ring.tail();
        at < head;
        at += Math.max(8, RawRecord.sizeAt(data, (int) at & mask))) {
      if (data.getInt((int) at & mask) == RecordType.READ
          && RawRecord.sizeAt(data, (int) at & mask) == READ_SIZE) {
        int tid = data.getInt((int) (at + TID_AT) & mask);
        finished.addTo(tid, data.getLong((int) (at + COUNT_AT) & mask));
        reports.addTo(tid, 1);
      }
    }
    ring.release(head);
  }

  @Override
  public long total() {
    long total = 0;
    for (PerfEvent family : families) {
      total += family.reading(0);
    }
    return total;
  }

  /** No counter can be read for one living thread, but the scheduler knows its time. */
  @Override
  public long soFar(int tid) {
    long time = scheduledTime(tid);
    return time == 0 ? UNKNOWN : time - baselines.getOrDefault(tid, 0L);
  }

  private long scheduledTime(int tid) {
    String times = isTime ? Proc.text("/proc/" + tid + "/schedstat") : "";
    return times.isEmpty() ? 0 : Long.parseLong(times, 0, times.indexOf(' '), 10);
  }

  @Override
  public void hasten() {
    hastening.run();
  }

  @Override
  public void close() {
    rings.forEach(Ring::close);
    families.forEach(PerfEvent::close);
  }
}
