package dev.unspool.record.store;

import dev.unspool.perfdata.CommRecord;
import dev.unspool.perfdata.MadeUpRecords;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.TaskRecord;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The living threads and their mappings, with which each further file must begin to stand alone.
 */
final class Survivors {
  private record Living(Map<Integer, String> threads, List<MmapRecord> mappings) {}

  private final Map<Integer, Living> processes = new TreeMap<>(); // the kernel's is -1

  void apply(RawRecord record) {
    switch (record.type()) {
      case RecordType.MMAP, RecordType.MMAP2 -> map(MmapRecord.of(record));
      case RecordType.COMM -> {
        CommRecord comm = CommRecord.of(record);
        if (comm.isExec()) {
          processes.remove(comm.pid());
        }
        process(comm.pid()).threads().put(comm.tid(), comm.name());
      }
      case RecordType.FORK -> fork(TaskRecord.of(record));
      case RecordType.EXIT -> {
        TaskRecord exit = TaskRecord.of(record);
        Map<Integer, String> threads = process(exit.pid()).threads();
        threads.remove(exit.tid());
        if (threads.isEmpty()) {
          processes.remove(exit.pid());
        }
      }
      default -> {}
    }
  }

  private void map(MmapRecord added) {
    List<MmapRecord> mappings = process(added.pid()).mappings();
    mappings.removeIf(old -> old.start() == added.start() && old.length() <= added.length());
    mappings.add(added);
  }

  private void fork(TaskRecord fork) {
    Living parent = process(fork.parentPid());
    if (fork.pid() != fork.parentPid()) {
      processes.put(fork.pid(), new Living(new TreeMap<>(), new ArrayList<>(parent.mappings())));
    }
    String name = parent.threads().getOrDefault(fork.parentTid(), ":" + fork.tid());
    process(fork.pid()).threads().put(fork.tid(), name);
  }

  private Living process(int pid) {
    return processes.computeIfAbsent(pid, _ -> new Living(new TreeMap<>(), new ArrayList<>()));
  }

  void addTo(MadeUpRecords records) {
    processes.forEach(
        (pid, process) -> {
          process.threads().forEach((tid, name) -> records.addName(pid, tid, name));
          for (MmapRecord mapping : process.mappings()) {
            records.add(mapping.in(pid));
          }
        });
    records.addEnd();
  }
}
