package dev.unspool.record.mapping;

import dev.unspool.perfdata.CommRecord;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SyntheticRecords;
import dev.unspool.perfdata.TaskRecord;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The living threads and their mappings, as the records so far describe them. */
public final class LiveTasks {
  private static final Comparator<Long> UNSIGNED = Long::compareUnsigned;

  private static final class Living {
    final Map<Integer, String> threads = new TreeMap<>();
    final TreeMap<Long, MmapRecord> mappings = new TreeMap<>(UNSIGNED);
    String program = "";
  }

  private final Map<Integer, Living> processes = new TreeMap<>(); // the kernel's is -1

  public void apply(RawRecord record) {
    switch (record.type()) {
      case RecordType.MMAP, RecordType.MMAP2 -> map(MmapRecord.of(record));
      case RecordType.COMM -> {
        CommRecord comm = CommRecord.of(record);
        if (comm.isExec()) {
          processes.remove(comm.pid());
        }
        process(comm.pid()).threads.put(comm.tid(), comm.name());
      }
      case RecordType.FORK -> fork(TaskRecord.of(record));
      case RecordType.EXIT -> {
        TaskRecord exit = TaskRecord.of(record);
        Map<Integer, String> threads = process(exit.pid()).threads;
        threads.remove(exit.tid());
        if (threads.isEmpty()) {
          processes.remove(exit.pid());
        }
      }
      default -> {}
    }
  }

  /** A mapping replaces what it overlaps, but for the kernel's, whose extent is vague. */
  void map(MmapRecord added) {
    Living process = process(added.pid());
    for (MmapRecord old : added.pid() == -1 ? List.<MmapRecord>of() : overlapping(added)) {
      process.mappings.remove(old.start());
      if (isBelow(old.start(), added.start())) {
        process.mappings.put(old.start(), old.between(old.start(), added.start()));
      }
      if (isBelow(added.end(), old.end())) {
        process.mappings.put(added.end(), old.between(added.end(), old.end()));
      }
    }
    process.mappings.put(added.start(), added);
    process.program = process.program.isEmpty() ? added.name() : process.program;
  }

  /** The mappings of its process that have some of the addresses of {@code range}. */
  List<MmapRecord> overlapping(MmapRecord range) {
    TreeMap<Long, MmapRecord> mappings = process(range.pid()).mappings;
    Map.Entry<Long, MmapRecord> before = mappings.lowerEntry(range.start());
    long from =
        before != null && isBelow(range.start(), before.getValue().end())
            ? before.getKey()
            : range.start();
    return new ArrayList<>(mappings.subMap(from, range.end()).values());
  }

  private static boolean isBelow(long address, long other) {
    return Long.compareUnsigned(address, other) < 0;
  }

  /** The name of the first thing that a process mapped. */
  String programOf(int pid) {
    return process(pid).program;
  }

  private void fork(TaskRecord fork) {
    Living parent = process(fork.parentPid());
    if (fork.pid() != fork.parentPid()) {
      Living child = new Living();
      child.mappings.putAll(parent.mappings);
      child.program = parent.program;
      processes.put(fork.pid(), child);
    }
    String name = parent.threads.getOrDefault(fork.parentTid(), ":" + fork.tid());
    process(fork.pid()).threads.put(fork.tid(), name);
  }

  private Living process(int pid) {
    return processes.computeIfAbsent(pid, _ -> new Living());
  }

  /** Adds the records with which a further file must begin to stand alone. */
  public void addTo(SyntheticRecords records) {
    processes.forEach(
        (pid, process) -> {
          process.threads.forEach((tid, name) -> records.addName(pid, tid, name));
          for (MmapRecord mapping : process.mappings.values()) {
            records.add(mapping.in(pid));
          }
        });
    records.addEnd();
  }
}
