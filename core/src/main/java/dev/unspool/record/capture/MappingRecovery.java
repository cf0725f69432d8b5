package dev.unspool.record.capture;

import com.carrotsearch.hppc.IntHashSet;
import dev.unspool.base.Text;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.CommRecord;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.perfdata.TaskRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Takes each process's mappings anew after a ring was so full that their records may be lost.
 * Otherwise a library would keep its predecessor's names for the rest of the recording.
 */
final class MappingRecovery implements RecordSource {
  /** Lies over all that a process had mapped, if it is gone and cannot be asked. */
  private static final String UNKNOWN = "[lost mappings]";

  private static final long USER_SPACE = 1L << 56;

  private final RecordSource source;
  private final Events events;
  private final Queue<Overflow> overflows;
  private final PriorityQueue<Overflow> ahead =
      new PriorityQueue<>((a, b) -> Long.compare(a.time(), b.time()));
  private final Map<Integer, byte[]> maps = new HashMap<>();
  private final Synthesizer synthesizer;
  private final SampleRecord fields = new SampleRecord();
  // Those that are known for certain since the last overflow.
  private final IntHashSet processes = new IntHashSet();
  private final IntHashSet threads = new IntHashSet();
  private boolean hasOverflowed;
  private boolean isWary;
  private @Nullable RawRecord held;

  /** Each of the {@code overflows} is there before any later record comes. */
  MappingRecovery(RecordSource source, Events events, Queue<Overflow> overflows) {
    this.source = source;
    this.events = events;
    this.overflows = overflows;
    synthesizer = new Synthesizer(events.all().getFirst());
  }

  @Override
  public @Nullable RawRecord next() {
    if (held == null && (held = source.next()) != null && (isWary || !overflows.isEmpty())) {
      note(held);
    }
    RawRecord record = synthesizer.records().next();
    if (record == null) {
      record = held;
      held = null;
    }
    return record;
  }

  private void note(RawRecord record) {
    long time = events.timeOf(record);
    isWary = true;
    while (!overflows.isEmpty()) {
      ahead.add(overflows.remove());
    }
    while (!ahead.isEmpty() && ahead.element().time() < time) {
      maps.putAll(ahead.remove().maps());
      hasOverflowed = true;
      processes.clear();
      threads.clear();
    }
    if (record.type() == RecordType.SAMPLE && hasOverflowed) {
      fields.parse(record, events.of(record));
      recover(fields.pid(), fields.tid(), time);
    } else if (record.type() == RecordType.COMM && CommRecord.of(record).isExec()) {
      maps.remove(CommRecord.of(record).pid());
      processes.add(CommRecord.of(record).pid());
      threads.add(CommRecord.of(record).tid());
    } else if (record.type() == RecordType.FORK) {
      TaskRecord fork = TaskRecord.of(record);
      inherit(processes, fork.parentPid(), fork.pid());
      inherit(threads, fork.parentTid(), fork.tid());
    } else if (record.type() == RecordType.EXIT) {
      threads.remove(TaskRecord.of(record).tid());
    }
  }

  private static void inherit(IntHashSet known, int parent, int child) {
    if (known.contains(parent)) {
      known.add(child);
    } else {
      known.remove(child);
    }
  }

  private void recover(int pid, int tid, long time) {
    if (pid > 0 && tid > 0 && threads.add(tid)) {
      synthesizer.records().madeBy(pid, tid, time);
      synthesizer.addName(pid, tid);
      if (processes.add(pid)) {
        byte[] read = maps.remove(pid);
        List<String> lines =
            read == null || read.length == 0
                ? Proc.lines("/proc/" + tid + "/maps")
                : List.of(Text.decode(read).split("\n", 0));
        if (lines.isEmpty()) {
          synthesizer.records().add(MmapRecord.ofNoFile(pid, 0, USER_SPACE, UNKNOWN));
        }
        synthesizer.addMappings(pid, tid, lines);
      }
    }
  }
}
