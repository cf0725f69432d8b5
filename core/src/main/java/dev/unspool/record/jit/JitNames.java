package dev.unspool.record.jit;

import dev.unspool.base.FileStat;
import dev.unspool.elf.Binary;
import dev.unspool.linux.EventClock;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.CommRecord;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.PerfMaps;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.TaskRecord;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The perf maps of the recorded processes, followed as they grow and stored with the recording. */
public final class JitNames implements AutoCloseable {
  private static final long LONGEST_SLEEP_NANOS = 1_000_000_000;
  private static final int MOST_LEFTOVERS = 1000;
  private static final int EXITS_KEPT = 4096;

  private final EventClock clock;
  private final JitDumps dumps = new JitDumps();

  /** By pid, the time of the fork or exec of each process that the recording saw start. */
  private final Map<Integer, Long> starts = new HashMap<>();

  private final Queue<Map.Entry<Integer, Long>> exited = new ArrayDeque<>();

  /** By pid, and then by that time. */
  private final Map<Integer, TreeMap<Long, JitProcess>> holders = new HashMap<>();

  private final Map<Integer, MapFollower.Position> left = new HashMap<>();
  private final Queue<JitProcess> followed = new ConcurrentLinkedQueue<>();
  private @Nullable Thread poller;
  private volatile boolean isClosed;

  /** To be made before the command starts. */
  public JitNames(EventClock clock) {
    this.clock = clock;
    noteLeftovers();
  }

  /** A new process may append to an old map, and then no date tells its lines from the others. */
  private void noteLeftovers() {
    for (String name : Proc.names("/tmp")) {
      int pid = name.startsWith("perf-") && name.endsWith(".map") ? pidOf(name) : 0;
      String path = "/tmp/" + name;
      if (pid > 0
          && left.size() < MOST_LEFTOVERS
          && !Files.exists(Path.of("/proc/" + pid))
          && Files.isRegularFile(Path.of(path), LinkOption.NOFOLLOW_LINKS)) {
        FileStat file = FileStat.at(path);
        if (file != null) {
          left.put(pid, MapFollower.Position.atEndOf(path, file));
        }
      }
    }
  }

  private static int pidOf(String map) {
    try {
      return Integer.parseInt(map, "perf-".length(), map.length() - ".map".length(), 10);
    } catch (NumberFormatException other) {
      return 0;
    }
  }

  /** The same records, which it sees as they are taken: sooner than any sink does. */
  public RecordSource watching(RecordSource records, Events events) {
    return () -> {
      RawRecord record = records.next();
      if (record != null && record.type() != RecordType.SAMPLE) {
        see(record, events.timeOf(record));
      }
      return record;
    };
  }

  private void see(RawRecord record, long time) {
    switch (record.type()) {
      case RecordType.COMM -> {
        CommRecord comm = CommRecord.of(record);
        if (comm.isExec()) {
          start(comm.pid(), time);
        }
      }
      case RecordType.FORK -> {
        TaskRecord fork = TaskRecord.of(record);
        if (fork.pid() == fork.tid()) {
          start(fork.pid(), time);
        }
      }
      case RecordType.EXIT -> {
        TaskRecord exit = TaskRecord.of(record);
        JitProcess process = exit.pid() == exit.tid() ? latest(exit.pid()) : null;
        if (process != null) {
          process.exits();
        } else if (exit.pid() == exit.tid()) {
          forgetLater(exit.pid());
        }
      }
      case RecordType.MMAP2 -> {
        MmapRecord mmap = MmapRecord.of(record);
        dumps.mapped(mmap);
        if (mmap.isGeneratedCode()) {
          follow(mmap.pid());
        }
      }
      default -> {}
    }
  }

  /**
   * Not at once, since other threads may outlive the first. Or all pids would be kept in the end.
   */
  private void forgetLater(int pid) {
    exited.add(Map.entry(pid, starts.getOrDefault(pid, 0L)));
    if (exited.size() > EXITS_KEPT) {
      Map.Entry<Integer, Long> oldest = exited.remove();
      starts.remove(oldest.getKey(), oldest.getValue());
    }
  }

  private @Nullable JitProcess latest(int pid) {
    TreeMap<Long, JitProcess> all = holders.get(pid);
    return all == null ? null : all.lastEntry().getValue();
  }

  private void start(int pid, long time) {
    starts.put(pid, time);
    JitProcess before = latest(pid);
    if (before != null) {
      before.supersede(time, left);
    }
  }

  private void follow(int pid) {
    long start = starts.getOrDefault(pid, 0L);
    TreeMap<Long, JitProcess> all = holders.computeIfAbsent(pid, _ -> new TreeMap<>());
    if (!all.containsKey(start)) {
      long timeOfDay = start > 0 ? clock.timeOfDay(start) : Proc.started(pid);
      JitProcess process = new JitProcess(pid, timeOfDay, clock, left);
      process.readMap();
      all.put(start, process);
      followed.add(process);
      poller =
          poller != null
              ? poller
              : Thread.ofPlatform().name("perf maps").daemon().start(this::poll);
      LockSupport.unpark(poller);
    }
  }

  private void poll() {
    while (!isClosed) {
      long next = System.nanoTime() + LONGEST_SLEEP_NANOS;
      followed.removeIf(JitProcess::isClosed);
      for (JitProcess process : followed) {
        next = Math.min(next, process.poll());
      }
      LockSupport.parkNanos(next - System.nanoTime());
    }
  }

  private @Nullable JitProcess processOf(Binary binary) {
    TreeMap<Long, JitProcess> all =
        binary.kind() == Binary.Kind.JIT ? holders.get(binary.pid()) : null;
    return all == null ? null : all.get(binary.identity().generation());
  }

  /** The maps of these binaries, which are in the order of their numbers, and all jitdumps. */
  public List<PerfMaps.Copy> mapsOf(List<Binary> binaries) {
    List<PerfMaps.Copy> copies = new ArrayList<>();
    for (Binary binary : binaries) {
      JitProcess process = processOf(binary);
      PerfMaps.Copy copy = process == null ? null : process.copy(binary.name());
      if (copy != null) {
        copies.add(copy);
      }
    }
    dumps.copyInto(copies);
    return copies;
  }

  @Override
  public void close() {
    isClosed = true;
    LockSupport.unpark(poller);
    dumps.close();
    followed.forEach(JitProcess::close);
  }
}
