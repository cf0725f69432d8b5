package dev.unspool.pipeline;

import dev.unspool.base.Cursor;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.Binary.Kind;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.JitDump;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.CommRecord;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.PerfMaps;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.TaskRecord;
import dev.unspool.perfdata.Trailer;
import dev.unspool.process.GeneratedCode;
import dev.unspool.process.Machine;
import dev.unspool.process.Mapping;
import dev.unspool.process.Task;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Applies a recording's mmap, comm, fork and exit records to a {@link Machine}. */
final class Tracker {
  private static final String KERNEL = "[kernel.kallsyms]";
  private static final String VDSO = "[vdso]";
  private static final int KSYMBOL_REMOVED = 1;
  private static final int CLOCK_MONOTONIC = 1;

  private record KnownFile(MmapRecord.FileId id, Binary binary) {}

  private final Map<String, KnownFile> files = new HashMap<>();
  private final Machine machine;
  private final InputMode mode;
  private final Header header;
  private final Binaries binaries;
  private final KernelListener listener;

  Tracker(InputMode mode, Header header, Binaries binaries, KernelListener listener) {
    this.mode = mode;
    this.header = header;
    this.binaries = binaries;
    this.listener = listener;
    machine = new Machine(Objects.requireNonNullElse(header.text(Feature.HOSTNAME), ""));
    mapKernel(recordedId(KERNEL));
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
          mapInProcess(mmap);
          if (JitDump.isNamed(mmap.name()) && mode == InputMode.STORED) {
            addGeneratedCode(mmap, record);
          }
        }
      }
      case RecordType.COMM -> {
        CommRecord comm = CommRecord.of(record);
        if (comm.isExec()) {
          machine.exec(comm.pid(), comm.tid());
        }
        machine.rename(comm.pid(), comm.tid(), comm.name());
      }
      case RecordType.FORK -> {
        TaskRecord fork = TaskRecord.of(record);
        Machine.ThreadState parent = machine.thread(fork.parentPid(), fork.parentTid());
        machine.fork(parent, fork.pid(), fork.tid(), !fork.isMadeUp());
      }
      case RecordType.EXIT -> {
        TaskRecord exit = TaskRecord.of(record);
        machine.exit(exit.pid(), exit.tid());
      }
      case RecordType.KSYMBOL -> addKernelSymbol(record.body());
      case RecordType.BUILD_ID, RecordType.HEADER_FEATURE -> files.clear(); // ids from a pipe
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

  private void mapInProcess(MmapRecord mmap) {
    Binary binary = binaryOf(mmap);
    long end = mmap.start() + mmap.length();
    long offset = binary.kind() == Kind.VDSO ? 0 : mmap.offset();
    machine.map(
        mmap.pid(),
        mmap.tid(),
        new Mapping(mmap.start(), end, offset, binary, mmap.isExecutable()));
    if (mode == InputMode.LIVE && mmap.isExecutable()) {
      var _ = binary.image(); // now, while the process and its root can still be reached
    }
  }

  private void addGeneratedCode(MmapRecord mmap, RawRecord record) {
    ByteBuffer kept = PerfMaps.read(header).get(mmap.name());
    JitDump dump = kept != null ? JitDump.of(kept) : binaries.finder().jitDump(mmap.name());
    if (dump != null) {
      Attr attr = header.events().of(record).attr();
      boolean isMonotonic =
          attr.has(Attr.Field.USE_CLOCKID) && attr.get(Attr.Field.CLOCKID) == CLOCK_MONOTONIC;
      long time = Trailer.of(record, header.events()).time();
      machine.map(
          mmap.pid(),
          mmap.tid(),
          new GeneratedCode(dump, mmap.name(), binaries, isMonotonic, time));
    }
  }

  /** A build maps the same few files tens of thousands of times. */
  private Binary binaryOf(MmapRecord mmap) {
    KnownFile known = files.get(mmap.name());
    if (known != null && known.id().isSame(mmap.file())) {
      return known.binary();
    }
    Binary binary = identify(mmap);
    if (binary.kind() == Kind.FILE) {
      files.put(mmap.name(), new KnownFile(mmap.file(), binary));
    }
    return binary;
  }

  private Binary identify(MmapRecord mmap) {
    String name = mmap.name();
    int pid = mmap.pid();
    if (name.equals(VDSO)) {
      boolean isNarrow = mmap.start() >>> 32 == 0;
      BuildId compat = isNarrow ? recordedId("[vdso32]") : null;
      return binaries.intern(
          Kind.VDSO, name, compat != null ? compat : idOf(mmap, name), isNarrow ? 4 : 8, pid);
    } else if (mmap.isExecutable() && isAnonymous(name)) {
      return binaries.intern(Kind.JIT, "/tmp/perf-" + pid + ".map", null, 0, pid);
    } else if (name.startsWith("[") || isAnonymous(name)) {
      return binaries.intern(Kind.MEMORY, name, null, 0, pid);
    }
    return binaries.intern(Kind.FILE, name, idOf(mmap, name), mmap.file().inode(), pid);
  }

  private static boolean isAnonymous(String name) {
    return name.equals("//anon")
        || name.equals("[heap]")
        || name.startsWith("[anon:")
        || name.startsWith("[stack")
        || name.startsWith("/dev/zero")
        || name.startsWith("/anon_hugepage")
        || name.startsWith("/memfd:")
        || name.startsWith("/SYSV");
  }

  private void mapInKernel(MmapRecord mmap) {
    String name = mmap.name();
    if (name.startsWith(KERNEL)) {
      mapKernel(idOf(mmap, KERNEL));
      listener.loaded(name.substring(KERNEL.length()), mmap.offset());
    } else if (name.startsWith("/") || name.startsWith("[")) {
      addKernelCode(name, idOf(mmap, name), mmap.start(), mmap.length());
    }
  }

  /** Recordings are vague about the kernel's extent, so it has every address that no module has. */
  private void mapKernel(@Nullable BuildId id) {
    Iterable<Mapping> before = machine.kernel().mappings();
    Binary kernel = binaries.intern(Kind.KERNEL, KERNEL, id, 0, -1);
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

  private @Nullable BuildId idOf(MmapRecord mmap, String name) {
    String own = mmap.file().buildId();
    return own.isEmpty() ? recordedId(name) : new BuildId(own);
  }

  private @Nullable BuildId recordedId(String name) {
    byte[] id = header.buildIds().get(name);
    for (int i = 0; id != null && i < id.length; i++) {
      if (id[i] != 0) { // simpleperf writes zeros for a file that has none
        return BuildId.of(id);
      }
    }
    return null;
  }
}
