package dev.unspool.record.language;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.unspool.base.Extent;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.JitDump;
import dev.unspool.elf.Sighting;
import dev.unspool.linux.EventClock;
import dev.unspool.linux.Launch;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.CommRecord;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SyntheticRecords;
import dev.unspool.perfdata.TaskRecord;
import dev.unspool.perfdata.Trailer;
import dev.unspool.pipeline.MappedBinaries;
import dev.unspool.pipeline.Pipeline;
import dev.unspool.record.capture.Capture;
import dev.unspool.runtime.LanguageRuntime;
import dev.unspool.runtime.LiveProcess;
import dev.unspool.runtime.LoadedFile;
import dev.unspool.runtime.ProcessMemory;
import dev.unspool.runtime.RuntimeKind;
import dev.unspool.runtime.go.GoRuntime;
import dev.unspool.runtime.hotspot.HotSpot;
import dev.unspool.runtime.python.CPython;
import dev.unspool.stack.Language;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Notices the runtimes of the recorded processes, by the files that they map, and gives each such
 * process the mapping in which its language frames lie. A runtime's classes are loaded only then.
 */
public final class LiveRuntimes implements RecordSource, Pipeline.Runtimes, AutoCloseable {
  /** A process is sampled even after its first thread has ended, so the last to end are kept. */
  private static final int EXITED_KEPT = 64;

  // For a command that has just been started to map its interpreter.
  private static final int MOST_TRIES = 100;
  private static final long PAUSE_NANOS = 500_000;

  private final Capture capture;
  private final Events events;
  private final Binaries binaries;
  private final MappedBinaries mapped;
  private final EventClock clock;
  private final boolean namesJvmCode;
  private final IntObjectHashMap<RuntimeProcess> byProcess = new IntObjectHashMap<>();
  private final ArrayDeque<Integer> exited = new ArrayDeque<>();
  private final BitSet plainFiles = new BitSet(); // the binaries that hold no runtime
  private RecordSource source = () -> null;
  private @Nullable RawRecord pending;

  public LiveRuntimes(Capture capture, Binaries binaries, EventClock clock, boolean namesJvmCode) {
    this.capture = capture;
    this.events = capture.header().events();
    this.binaries = binaries;
    this.mapped = new MappedBinaries(capture.header(), binaries);
    this.clock = clock;
    this.namesJvmCode = namesJvmCode;
  }

  /** It passes these records on. */
  public RecordSource watching(RecordSource records) {
    source = records;
    return this;
  }

  /** Looks for runtimes in threads that are running already, before they are sampled. */
  public void meet(List<Integer> threads) {
    Set<String> seen = new HashSet<>();
    for (int tid : clockHasDumps() ? threads : List.<Integer>of()) {
      String pid = Proc.status(tid, "Tgid");
      if (!pid.isEmpty() && seen.add(pid)) {
        var _ = meet(Integer.parseInt(pid));
      }
    }
  }

  /**
   * Starts a command. One that looks like Python is taken over at once, because each sample until
   * then would lack its frames.
   *
   * @param starter gives its pid
   */
  public void launch(Launch command, IntSupplier starter) {
    boolean isPython = clockHasDumps() && MappedProgram.looksLikePython(command);
    if (isPython) {
      capture.prepareTakeOver();
    }
    int pid = starter.getAsInt();
    if (isPython) {
      process(pid).request();
    }
    int tries = isPython ? MOST_TRIES : capture.hasEvents() ? 0 : 1;
    while (tries-- > 0 && !meet(pid)) {
      LockSupport.parkNanos(PAUSE_NANOS);
    }
    if (of(pid) == null) {
      forget(pid);
    }
  }

  private boolean meet(int pid) {
    long now = clock.now();
    for (MappedProgram program : MappedProgram.of(pid)) {
      RuntimeKind kind = RuntimeKind.of(program.mmap().name(), program.file());
      if (kind != null) {
        process(pid).foundAt = now;
        start(kind, program);
      }
    }
    return of(pid) != null;
  }

  @Override
  public @Nullable List<LanguageRuntime> of(int pid) {
    RuntimeProcess process = byProcess.get(pid);
    return process == null || process.runtimes().isEmpty() ? null : process.runtimes();
  }

  private List<LanguageRuntime> runtimesOf(int pid) {
    return Objects.requireNonNullElse(of(pid), List.of());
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
      int pid = CommRecord.of(record).pid();
      if (!isOutdated(record, pid)) {
        forget(pid);
      }
    } else if (record.type() == RecordType.FORK || record.type() == RecordType.EXIT) {
      TaskRecord task = TaskRecord.of(record);
      if (task.pid() == task.tid() && record.type() == RecordType.FORK) {
        if (!isOutdated(record, task.pid())) {
          fork(task.parentPid(), task.pid());
        }
      } else if (task.pid() == task.tid() && byProcess.containsKey(task.pid())) {
        exit(task.pid());
      }
    }
  }

  /** Whether it tells of what ran before the program that has been found. */
  private boolean isOutdated(RawRecord record, int pid) {
    RuntimeProcess process = byProcess.get(pid);
    return process != null && Trailer.of(record, events).time() < process.foundAt;
  }

  private void fork(int parent, int child) {
    forget(child);
    for (LanguageRuntime runtime : runtimesOf(parent)) {
      LanguageRuntime copy = runtime.forked(live(child));
      if (copy != null) {
        process(child).add(copy);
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
    RuntimeProcess process = byProcess.remove(pid);
    if (process != null) {
      process.close();
      exited.remove(pid);
    }
  }

  private void see(MmapRecord mmap, RawRecord record) {
    if (mmap.isGeneratedCode()) {
      capture.stayPrompt(); // the unwinder reads it from the process
    }
    if (JitDump.isNamed(mmap.name())) {
      for (LanguageRuntime runtime : runtimesOf(mmap.pid())) {
        runtime.keepAddresses();
      }
    } else if (mmap.isExecutable() && mmap.hasFile()) {
      Binary binary = mapped.of(mmap, Sighting.in(mmap.pid()));
      ElfFile file = plainFiles.get(binary.number()) ? null : binary.supplied();
      RuntimeKind kind = file == null ? null : RuntimeKind.of(binary.name(), file);
      if (file != null && kind == null) {
        plainFiles.set(binary.number());
      } else if (file != null && kind != null) {
        start(kind, new MappedProgram(mmap, file));
        pending =
            kind.language == null
                ? null
                : SyntheticRecords.inPlaceOf(record, events, mappingOf(kind.language, mmap));
      }
    }
  }

  private void start(RuntimeKind kind, MappedProgram program) {
    MmapRecord mmap = program.mmap();
    LoadedFile file =
        LoadedFile.of(new Extent(mmap.start(), mmap.end()), mmap.offset(), program.file());
    if (file == null || !process(mmap.pid()).note(file)) {
      return;
    }
    LiveProcess process = live(mmap.pid());
    LanguageRuntime runtime =
        switch (kind) {
          case HOTSPOT -> HotSpot.of(process, file, namesJvmCode);
          case CPYTHON -> CPython.of(process, file);
          case GO -> GoRuntime.of(process, file);
        };
    if (runtime != null) {
      capture.stayPrompt(); // it reads the process at each sample
      process(mmap.pid()).add(runtime);
    }
  }

  private RuntimeProcess process(int pid) {
    if (!byProcess.containsKey(pid)) {
      byProcess.put(pid, new RuntimeProcess(pid, capture, clockHasDumps()));
    }
    return byProcess.get(pid);
  }

  /** Stops stand in for the first clock. */
  private boolean clockHasDumps() {
    for (Event event : events.all()) {
      if (capture.planned().get(event.index()).measuresTime()) {
        return event.hasDumps();
      }
    }
    return false;
  }

  private LiveProcess live(int pid) {
    return new LiveProcess(
        pid, ProcessMemory.of(pid), binaries.languageFrames(), clock::now, process(pid));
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
