package dev.unspool.pipeline.join;

import dev.unspool.base.Extent;
import dev.unspool.linux.Host;
import dev.unspool.linux.RemoteMemory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/** Reads the watched stacks on a thread of its own, about as often as they are sampled. */
public final class StackWatcher implements StackReader {
  /** Twice the usual limit of a stack. */
  static final int LARGEST_READ = 16 << 20;

  private static final long SHORTEST_PAUSE = 700_000;

  /** It rests so many times as long as it works. */
  private static final int REST = 19;

  private static final long WATCH_NANOS = 200_000_000;

  /** Each takes a descriptor. */
  private static final int MAX_WATCHES = 64;

  /** Readings that the pipeline is too far behind to take are dropped. */
  private static final long KEPT_BYTES = 64 << 20;

  private static final class Watch {
    final List<StackReading> readings = new ArrayList<>();
    final Watchpoint watchpoint;
    Extent part = new Extent(0, 0);
    long slot;
    long until;
    long bytes;
    ByteBuffer last = ByteBuffer.allocate(0);

    Watch(int tid) {
      watchpoint = new Watchpoint(tid);
    }
  }

  private final int clock;

  // Guarded by this object's lock.
  private final Map<Integer, Watch> watches = new HashMap<>();
  private RemoteMemory memory = new RemoteMemory(0);
  private boolean isRunning;

  /** {@code clock} is that of the samples. */
  public StackWatcher(int clock) {
    this.clock = clock;
  }

  @Override
  public synchronized void pageIn(int tid, Extent part) {
    var _ = read(tid, part);
  }

  @Override
  public synchronized void watch(int tid, Extent part, long slot) {
    if (watches.size() == MAX_WATCHES && !watches.containsKey(tid)) {
      return;
    }
    Watch watch = watches.computeIfAbsent(tid, Watch::new);
    watch.part = part;
    watch.slot = slot;
    watch.until = System.nanoTime() + WATCH_NANOS;
    if (!isRunning) {
      isRunning = true;
      Thread.ofPlatform().name("stack watcher").daemon().start(this::run);
    }
  }

  @Override
  public synchronized void takeReadings(int tid, List<StackReading> into) {
    Watch watch = watches.get(tid);
    if (watch != null) {
      into.addAll(watch.readings);
      watch.readings.clear();
      watch.bytes = 0;
    }
  }

  private void run() {
    Host.favourThisThread();
    long spent = Host.now(Host.CLOCK_THREAD_CPU);
    for (long cost = 0; readAll(); ) {
      long now = Host.now(Host.CLOCK_THREAD_CPU);
      // A slow round, such as the first, is no reason for a long pause.
      cost = Math.min(now - spent, 2 * cost + SHORTEST_PAUSE / REST);
      spent = now;
      LockSupport.parkNanos(Math.max(SHORTEST_PAUSE, REST * cost));
    }
  }

  /** False once nothing is watched. */
  private synchronized boolean readAll() {
    for (Iterator<Map.Entry<Integer, Watch>> each = watches.entrySet().iterator();
        each.hasNext(); ) {
      Map.Entry<Integer, Watch> entry = each.next();
      if (System.nanoTime() - entry.getValue().until > 0) {
        entry.getValue().watchpoint.close();
        each.remove();
      } else if (entry.getValue().bytes * watches.size() < KEPT_BYTES) {
        read(entry.getKey(), entry.getValue());
      }
    }
    isRunning = !watches.isEmpty();
    return isRunning;
  }

  private void read(int tid, Watch watch) {
    long time = Host.now(clock);
    StackReading.Watched watched = watch.watchpoint.check(watch.slot);
    ByteBuffer read = read(tid, watch.part);
    if (!read.equals(watch.last)) {
      watch.last = ByteBuffer.allocate(read.remaining()).order(read.order()).put(read).flip();
      watch.bytes += watch.last.limit();
    }
    watch.readings.add(
        new StackReading(time, Host.now(clock), watched, watch.part.start(), watch.last));
  }

  private ByteBuffer read(int tid, Extent part) {
    int size = (int) Math.min(LARGEST_READ, part.end() - part.start());
    if (memory.capacity() < size) {
      memory = new RemoteMemory(Integer.highestOneBit(2 * size - 1));
    }
    return memory.read(tid, part.start(), size);
  }

  @Override
  public synchronized void close() {
    watches.values().forEach(watch -> watch.watchpoint.close());
    watches.clear();
  }
}
