package dev.unspool.record.jit;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.JitDump;
import dev.unspool.elf.Sighting;
import dev.unspool.linux.EventClock;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.CommRecord;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SyntheticRecords;
import dev.unspool.perfdata.TaskRecord;
import dev.unspool.pipeline.MappedBinaries;
import dev.unspool.pipeline.Pipeline;
import dev.unspool.process.Mapping;
import dev.unspool.runtime.LanguageRuntime;
import dev.unspool.runtime.LiveProcess;
import dev.unspool.runtime.LoadedFile;
import dev.unspool.runtime.ProcessMemory;
import dev.unspool.runtime.RuntimeKind;
import dev.unspool.runtime.go.GoRuntime;
import dev.unspool.runtime.hotspot.HotSpot;
import dev.unspool.stack.Language;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Notices the runtimes of the recorded processes, by the files that they map, and gives each such
 * process the mapping in which its language frames lie. A runtime's classes are loaded only then.
 */
public final class LiveRuntimes implements RecordSource, Pipeline.Runtimes, AutoCloseable {
  /** A process is sampled even after its first thread has ended, so the last to end are kept. */
  private static final int EXITED_KEPT = 64;

  private final RecordSource source;
  private final Events events;
  private final Binaries binaries;
  private final MappedBinaries mapped;
  private final EventClock clock;
  private final boolean namesJvmCode;
  private final IntObjectHashMap<List<LanguageRuntime>> byProcess = new IntObjectHashMap<>();
  private final Map<Integer, Set<Binary>> files = new HashMap<>();
  private final ArrayDeque<Integer> exited = new ArrayDeque<>();
  private @Nullable RawRecord pending;

  public LiveRuntimes(
      RecordSource source,
      Header header,
      Binaries binaries,
      EventClock clock,
      boolean namesJvmCode) {
    this.source = source;
    this.events = header.events();
    this.binaries = binaries;
    this.mapped = new MappedBinaries(header, binaries);
    this.clock = clock;
    this.namesJvmCode = namesJvmCode;
  }

  @Override
  public @Nullable List<LanguageRuntime> of(int pid) {
    return byProcess.get(pid);
  }

  @Override
  public @Nullable RawRecord next() {
    RawRecord record = pending != null ? pending : source.next();
    if (pending != null) {
      pending = null;
    } else if (record != null && record.type() == RecordType.MMAP2 && !record.isInKernel()) {
      see(MmapRecord.of(record), record);
    } else if (record != null && record.type() != RecordType.SAMPLE && !byProcess.isEmpty()) {
      follow(record);
    }
    return record;
  }

  private void follow(RawRecord record) {
    if (record.type() == RecordType.COMM && CommRecord.of(record).isExec()) {
      forget(CommRecord.of(record).pid());
    } else if (record.type() == RecordType.FORK || record.type() == RecordType.EXIT) {
      TaskRecord task = TaskRecord.of(record);
      if (task.pid() == task.tid() && record.type() == RecordType.FORK) {
        fork(task.parentPid(), task.pid());
      } else if (task.pid() == task.tid() && byProcess.containsKey(task.pid())) {
        exit(task.pid());
      }
    }
  }

  private void fork(int parent, int child) {
    forget(child);
    for (LanguageRuntime runtime : byProcess.getOrDefault(parent, List.of())) {
      LanguageRuntime copy = runtime.forked(process(child));
      if (copy != null) {
        add(child, copy);
      }
    }
  }

  private void exit(int pid) {
    exited.add(pid);
    int oldest = exited.size() > EXITED_KEPT ? exited.remove() : 0;
    if (oldest != 0 && Proc.threads(oldest).size() <= 1) {
      forget(oldest);
    }
  }

  private void forget(int pid) {
    List<LanguageRuntime> runtimes = byProcess.remove(pid);
    if (runtimes != null) {
      runtimes.forEach(LanguageRuntime::close);
      files.remove(pid);
      exited.remove(pid);
    }
  }

  private void see(MmapRecord mmap, RawRecord record) {
    if (JitDump.isNamed(mmap.name())) {
      for (LanguageRuntime runtime : byProcess.getOrDefault(mmap.pid(), List.of())) {
        runtime.keepAddresses();
      }
    } else if (mmap.isExecutable() && mmap.hasFile()) {
      Binary binary = mapped.of(mmap, Sighting.in(mmap.pid()));
      ElfFile file = binary.supplied();
      RuntimeKind kind = file == null ? null : RuntimeKind.of(binary.name(), file);
      if (file != null && kind != null) {
        Mapping code = new Mapping(mmap.start(), mmap.end(), mmap.offset(), binary, true);
        start(kind, LoadedFile.of(code, file), mmap, record);
      }
    }
  }

  private void start(
      RuntimeKind kind, @Nullable LoadedFile file, MmapRecord mmap, RawRecord record) {
    if (file == null || files.getOrDefault(mmap.pid(), Set.of()).contains(file.binary())) {
      return;
    }
    LiveProcess process = process(mmap.pid());
    LanguageRuntime runtime =
        switch (kind) {
          case HOTSPOT -> HotSpot.of(process, file, namesJvmCode);
          case GO -> GoRuntime.of(file);
        };
    if (runtime == null) {
      return;
    }
    add(mmap.pid(), runtime);
    files.computeIfAbsent(mmap.pid(), _ -> new HashSet<>()).add(file.binary());
    if (kind.language != null) {
      pending = SyntheticRecords.inPlaceOf(record, events, mappingOf(kind.language, mmap));
    }
  }

  private LiveProcess process(int pid) {
    return new LiveProcess(pid, ProcessMemory.of(pid), binaries.languageFrames(), clock::now);
  }

  /** The workers may still hold the old list. */
  private void add(int pid, LanguageRuntime runtime) {
    List<LanguageRuntime> all = new ArrayList<>(byProcess.getOrDefault(pid, List.of()));
    all.add(runtime);
    byProcess.put(pid, all);
  }

  /** It is not executable, so that no stray word on a stack can pass for a frame in it. */
  private static MmapRecord mappingOf(Language language, MmapRecord beside) {
    return new MmapRecord(
        beside.pid(),
        beside.tid(),
        language.mappingStart(),
        Language.MAPPING_SIZE,
        0,
        new MmapRecord.FileId(0, 0, 0, 0, ""),
        MmapRecord.READ,
        false,
        language.mappingName());
  }

  @Override
  public void close() {
    for (int pid : byProcess.keys().toArray()) {
      forget(pid);
    }
  }
}
