package dev.unspool.pipeline;

import dev.unspool.base.Cursor;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.Binary.Kind;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.Fingerprint;
import dev.unspool.elf.JitDump;
import dev.unspool.elf.Sighting;
import dev.unspool.perfdata.CommRecord;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.TaskRecord;
import dev.unspool.perfdata.TimeOfDay;
import dev.unspool.perfdata.Trailer;
import dev.unspool.process.Machine;
import dev.unspool.process.Mapping;
import dev.unspool.process.ProgramText;
import dev.unspool.process.Task;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Applies a recording's mmap, comm, fork and exit records to a {@link Machine}. */
final class Tracker {
  private static final String KERNEL = "[kernel.kallsyms]";

  private static final int KSYMBOL_REMOVED = 1;

  private final MappedBinaries mapped;
  private final JitTracker jit;
  private final Machine machine;
  private final InputMode mode;
  private final Header header;
  private final Binaries binaries;
  private final KernelListener listener;
  private Binary kernel;
  private @Nullable MmapRecord previous;
  private long firstTime;

  Tracker(InputMode mode, Header header, Binaries binaries, KernelListener listener) {
    this.mode = mode;
    this.header = header;
    this.binaries = binaries;
    this.listener = listener;
    machine = new Machine(Objects.requireNonNullElse(header.text(Feature.HOSTNAME), ""));
    mapped = new MappedBinaries(header, binaries);
    jit = new JitTracker(header, binaries, machine);
    mapKernel(mapped.recordedId(KERNEL));
  }

  Machine machine() {
    return machine;
  }

  void apply(RawRecord record) {
    switch (record.type()) {
      case RecordType.MMAP, RecordType.MMAP2 -> {
        if (record.isInKernel()) {
          mapInKernel(MmapRecord.of(record));
        } else {
          MmapRecord mmap = MmapRecord.of(record);
          mapInProcess(mmap, header.events().timeOf(record));
          if (JitDump.isNamed(mmap.name()) && mode == InputMode.STORED) {
            jit.addDump(mmap, record);
          }
        }
      }
      case RecordType.COMM -> {
        CommRecord comm = CommRecord.of(record);
        if (comm.isExec()) {
          machine.exec(comm.pid(), comm.tid(), header.events().timeOf(record));
        }
        machine.rename(comm.pid(), comm.tid(), comm.name());
      }
      case RecordType.FORK -> {
        TaskRecord fork = TaskRecord.of(record);
        Machine.ThreadState parent = machine.thread(fork.parentPid(), fork.parentTid());
        machine.fork(
            parent, fork.pid(), fork.tid(), !fork.isMadeUp(), header.events().timeOf(record));
      }
      case RecordType.EXIT -> {
        TaskRecord exit = TaskRecord.of(record);
        machine.exit(exit.pid(), exit.tid());
      }
      case RecordType.EVENT_UPDATE -> {
        if (StoredFrames.isDefinition(record)) {
          StoredFrames.read(record, binaries.languageFrames());
        }
      }
      case RecordType.KSYMBOL -> addKernelSymbol(record.body());
      case RecordType.BUILD_ID, RecordType.HEADER_FEATURE -> mapped.forget(); // ids from a pipe
      default -> {}
    }
  }

  /** The thread that a record is about, which need not be the one that made it. */
  Task subjectOf(RawRecord record, Trailer trailer) {
    Cursor in = record.body();
    Machine.ThreadState thread =
        switch (record.type()) {
          case RecordType.MMAP, RecordType.MMAP2, RecordType.COMM, RecordType.NAMESPACES ->
              machine.thread(in.s32(), in.s32());
          case RecordType.FORK, RecordType.EXIT -> machine.thread(in.s32(), in.skip(4).s32());
          default -> machine.thread(trailer.pid(), trailer.tid());
        };
    return thread.task();
  }

  private void mapInProcess(MmapRecord mmap, long time) {
    if (mmap.isGeneratedCode()) {
      Binary code = jit.binaryOf(mmap, timeOfDay(time));
      machine.map(
          mmap.pid(), mmap.tid(), new Mapping(mmap.start(), mmap.end(), mmap.offset(), code, true));
      restoreProgram(mmap);
    } else {
      Sighting sighting = new Sighting(mmap.pid(), Long.MIN_VALUE, timeOfDay(time).latest(time));
      machine.map(mmap.pid(), mmap.tid(), mapped.mappingOf(mmap, sighting));
      // A recorder that attaches finds moved code as a gap between two parts of the program.
      MmapRecord gap = previous;
      if (gap != null
          && gap.isGeneratedCode()
          && gap.pid() == mmap.pid()
          && gap.end() == mmap.start()) {
        restoreProgram(gap);
      }
    }
    previous = mmap;
  }

  /** Takes anonymous code for the program's own, unless a recorder has compared the bytes. */
  private void restoreProgram(MmapRecord anonymous) {
    ProgramText program = machine.thread(anonymous.pid(), anonymous.tid()).program();
    if (program != null && anonymous.file().fingerprint() == Fingerprint.NONE) {
      Mapping text = program.between(anonymous.start(), anonymous.end());
      if (text != null) {
        machine.map(anonymous.pid(), anonymous.tid(), text);
      }
    }
  }

  private TimeOfDay timeOfDay(long time) {
    firstTime = firstTime > 0 ? firstTime : time;
    return new TimeOfDay(header, firstTime);
  }

  private void mapInKernel(MmapRecord mmap) {
    String name = mmap.name();
    if (name.startsWith(KERNEL)) {
      mapKernel(mapped.idOf(mmap, KERNEL));
      listener.loaded(name.substring(KERNEL.length()), mmap.offset());
    } else if (name.startsWith("/") || name.startsWith("[")) {
      addKernelCode(name, mapped.idOf(mmap, name), mmap.start(), makeRoomFor(mmap));
    }
  }

  /**
   * From Linux 6.4, /proc/modules gives the start of a module's code but the size of all its parts,
   * which lie apart. So each module ends where the next starts. Gives the size of this one.
   */
  private long makeRoomFor(MmapRecord module) {
    Mapping below = machine.kernel().at(module.start());
    if (below != null && below.binary().kind() == Kind.MODULE) {
      machine.mapInKernel(new Mapping(module.start(), below.end(), 0, kernel, true));
    }
    long size = 0;
    while (Long.compareUnsigned(size, module.length()) < 0) {
      Mapping next = machine.kernel().at(module.start() + size);
      if (next == null) {
        break;
      } else if (next.binary().kind() == Kind.MODULE) {
        return size;
      }
      size = next.end() - module.start();
    }
    return module.length();
  }

  /** Recordings are vague about the kernel's extent, so it has every address that no module has. */
  private void mapKernel(@Nullable BuildId id) {
    Iterable<Mapping> before = machine.kernel().mappings();
    kernel = binaries.intern(Kind.KERNEL, KERNEL, id, 0, -1);
    machine.mapInKernel(new Mapping(1, -1, 0, kernel, true));
    listener.added(kernel, 1, -2);
    for (Mapping mapping : before) {
      if (mapping.binary().kind() == Kind.MODULE) {
        machine.mapInKernel(mapping);
      }
    }
  }

  private void addKernelSymbol(Cursor in) {
    long start = in.u64();
    long size = in.u32();
    if ((in.skip(2).u16() & KSYMBOL_REMOVED) == 0) {
      addKernelCode(in.padded(in.remaining()), null, start, size);
    }
  }

  private void addKernelCode(String name, @Nullable BuildId id, long start, long size) {
    Binary code = binaries.intern(Kind.MODULE, name, id, 0, -1);
    machine.mapInKernel(new Mapping(start, start + size, 0, code, true));
    listener.added(code, start, size);
  }
}
