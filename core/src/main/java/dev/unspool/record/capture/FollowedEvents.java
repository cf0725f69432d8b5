package dev.unspool.record.capture;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongLongHashMap;
import dev.unspool.base.Failure;
import dev.unspool.linux.Host;
import dev.unspool.linux.PerfEvent;
import dev.unspool.linux.Ring;
import dev.unspool.linux.SystemError;
import dev.unspool.linux.TaskFollower;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Chunk;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.record.event.PlannedEvent;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The probes of a target's threads. They cannot be inherited, so each thread has instances of its
 * own. Each hit takes longer for every instance in its process, so a thread has one for all CPUs,
 * and that needs a ring of its own.
 *
 * <p>A file lists its events' ids at its start. So the records of all instances of a probe get the
 * id of its first.
 */
final class FollowedEvents implements TaskFollower.Listener, AutoCloseable {
  /** The first threads get large rings, and later ones a part of what is left of this. */
  private static final long BUDGET = 256 << 20;

  private static final int ID_AT = RawRecord.HEADER_SIZE;
  private static final int SHARES = 32;
  private static final int SMALLEST_RING = 256 << 10;
  private static final int LARGEST_PLAIN_RING = 1 << 20;

  private record Followed(int tid, Ring ring, List<PerfEvent> instances, LongLongHashMap ids) {}

  private final List<PlannedEvent> probes = new ArrayList<>();
  private final LongArrayList ids = new LongArrayList();
  private final List<Followed> living = new ArrayList<>();
  private final Set<Integer> ended = new HashSet<>();
  private final Chunk copy =
      new Chunk(ByteBuffer.allocateDirect(1 << 16).order(ByteOrder.nativeOrder()), null);
  private final Target target;
  private final TaskFollower follower;
  private final int fixedSize;
  private long mapped;
  private long lost;
  private boolean isOn;
  private boolean isAttached;
  private boolean wasFull;

  /** {@code ringSize} is 0 to suit the number of threads. */
  FollowedEvents(
      List<PlannedEvent> events, Target target, int ringSize, Consumer<String> warnings) {
    this.target = target;
    boolean hasDumps = false;
    for (PlannedEvent event : events) {
      if (isFollowed(event, target)) {
        probes.add(event);
        hasDumps |= event.kernelAttr().has(Attr.Field.SAMPLE_STACK_USER);
      }
    }
    fixedSize = ringSize > 0 || hasDumps ? ringSize : LARGEST_PLAIN_RING;
    follower = new TaskFollower(this, warnings);
  }

  static boolean isFollowed(PlannedEvent event, Target target) {
    return event.isProbe() && !(target instanceof Target.Cpus);
  }

  boolean isEmpty() {
    return probes.isEmpty();
  }

  void attach(List<Integer> threads, boolean inherits) {
    if (!isEmpty()) {
      threads.forEach(this::started);
      isAttached = true;
      isOn = probes.getFirst().kernelAttr().has(Attr.Field.ENABLE_ON_EXEC);
      if (ids.size() < probes.size()) {
        throw new Failure("the target has ended");
      } else if (inherits) {
        follower.follow(threads);
      }
    }
  }

  long idOf(PlannedEvent probe) {
    return ids.get(probes.indexOf(probe));
  }

  @Override
  public synchronized void started(int tid) {
    List<PerfEvent> instances = new ArrayList<>();
    LongLongHashMap aliases = new LongLongHashMap();
    PlannedEvent probe = probes.getFirst();
    try {
      for (int i = 0; i < probes.size(); i++) {
        probe = probes.get(i);
        for (PerfEvent instance :
            isAttached
                ? probe.openFollowing(tid)
                : probe.open(tid, false, PerfEvent.ANY_CPU, null)) {
          instances.add(instance);
          if (ids.size() == i) {
            ids.add(instance.id());
          }
          aliases.put(instance.id(), ids.get(i));
        }
      }
      add(tid, instances, aliases);
    } catch (SystemError error) {
      instances.forEach(PerfEvent::close);
      if (error.errno() != SystemError.ESRCH) {
        throw Refusals.ofEvent(probe, target, error);
      }
    }
  }

  private void add(int tid, List<PerfEvent> instances, LongLongHashMap aliases) throws SystemError {
    long share = Long.highestOneBit(Math.max(SMALLEST_RING, (BUDGET - mapped) / SHARES));
    int size = Math.max(Host.pageSize(), fixedSize > 0 ? fixedSize : (int) share);
    Ring ring = Ring.map(instances.getFirst(), size);
    mapped += size;
    for (PerfEvent instance : instances.subList(1, instances.size())) {
      instance.shareRingOf(instances.getFirst());
    }
    living.add(new Followed(tid, ring, instances, aliases));
    for (PerfEvent instance : isOn ? instances : List.<PerfEvent>of()) {
      instance.setEnabled(true);
    }
  }

  @Override
  public synchronized void ended(int tid) {
    ended.add(tid);
  }

  synchronized void setEnabled(boolean enabled) {
    isOn = enabled;
    for (Followed thread : living) {
      for (PerfEvent instance : thread.instances()) {
        instance.setEnabled(enabled);
      }
    }
  }

  /** Empties the rings, and lets go of the threads that have ended. */
  synchronized void copyTo(Copier copier) {
    for (int i = living.size() - 1; i >= 0; i--) {
      Followed thread = living.get(i);
      Ring ring = thread.ring();
      long head = ring.head();
      long size = ring.data().capacity();
      wasFull |= size - (head - ring.tail()) <= Math.min(copy.bytes().capacity(), size / 2);
      for (long tail = ring.tail(); tail != head; ) {
        renumber(thread, tail);
        tail += copier.copy(copy, 0);
        ring.release(tail);
      }
      if (ended.remove(thread.tid())) {
        lost += lostBy(living.remove(i));
        ring.close();
        mapped -= size;
        thread.instances().forEach(PerfEvent::closeLater);
      }
    }
    ended.clear();
  }

  /** Copies a record out of a ring, which cannot be written to, and gives it its probe's id. */
  private void renumber(Followed thread, long position) {
    ByteBuffer data = thread.ring().data();
    ByteBuffer out = copy.bytes();
    int at = (int) position & (data.capacity() - 1);
    int size = RawRecord.sizeAt(data, at);
    int first = Math.min(size, data.capacity() - at);
    out.put(0, data, at, first).put(first, data, 0, size - first);
    int type = out.getInt(0);
    long id = thread.ids().get(out.getLong(type == RecordType.SAMPLE ? ID_AT : size - 8));
    if (type == RecordType.SAMPLE || type == RecordType.LOST) {
      out.putLong(ID_AT, id);
    }
    if (type != RecordType.SAMPLE) {
      out.putLong(size - 8, id);
    }
  }

  /** As the kernel counts them. */
  synchronized long lost() {
    long all = lost;
    for (Followed thread : living) {
      all += lostBy(thread);
    }
    return all;
  }

  private long lostBy(Followed thread) {
    long count = 0;
    for (PerfEvent instance : thread.instances()) {
      count += probes.getFirst().lostBy(instance);
    }
    return count;
  }

  synchronized boolean wasFull() {
    return wasFull;
  }

  /** Once the rings are no longer read. */
  @Override
  public void close() {
    follower.close();
    for (Followed thread : living) {
      thread.ring().close();
      thread.instances().forEach(PerfEvent::close);
    }
    living.clear();
  }
}
