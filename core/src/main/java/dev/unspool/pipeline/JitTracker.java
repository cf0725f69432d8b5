package dev.unspool.pipeline;

import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.FileIdentity;
import dev.unspool.elf.Fingerprint;
import dev.unspool.elf.JitDump;
import dev.unspool.elf.JitLoad;
import dev.unspool.elf.Sighting;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.PerfMaps;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.TimeOfDay;
import dev.unspool.process.GeneratedCode;
import dev.unspool.process.GeneratedCode.Placement;
import dev.unspool.process.Machine;
import dev.unspool.process.Mapping;
import dev.unspool.symbol.PerfMap;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Gives each process's generated code what the recording and the runtime's files know of it. */
final class JitTracker {
  private static final int CLOCK_MONOTONIC = 1;

  private final Header header;
  private final Binaries binaries;
  private final Machine machine;
  private final PerfMaps copies;
  private final Map<Integer, Binary> holders = new HashMap<>(); // the latest of each pid

  JitTracker(Header header, Binaries binaries, Machine machine) {
    this.header = header;
    this.binaries = binaries;
    this.machine = machine;
    copies = new PerfMaps(header);
  }

  /** The binary for a mapping of generated code. Each holder of a pid has its own. */
  Binary binaryOf(MmapRecord mmap, TimeOfDay timeOfDay) {
    Machine.ThreadState thread = machine.thread(mmap.pid(), mmap.tid());
    String path = "/tmp/perf-" + mmap.pid() + ".map";
    FileIdentity holder = new FileIdentity(null, Fingerprint.NONE, 0, thread.started(), 0);
    Binary binary = binaries.known(Binary.Kind.JIT, path, holder);
    if (binary != null) {
      return binary;
    }
    long started = thread.started();
    Sighting start =
        new Sighting(mmap.pid(), timeOfDay.earliest(started), timeOfDay.latest(started));
    binary = binaries.intern(Binary.Kind.JIT, path, holder, start);
    Binary predecessor = holders.put(mmap.pid(), binary);
    if (predecessor != null) {
      predecessor.succeededAt(start.earliest());
    }
    PerfMaps.Copy copy = copies.of(path, started);
    if (copy != null) {
      binary.nameBy(copy.content());
      List<Placement> reused = thread.hasOwnCode() ? List.of() : reusedIn(copy, binary);
      if (!reused.isEmpty()) {
        machine.map(mmap.pid(), mmap.tid(), new GeneratedCode(reused));
      }
    }
    return binary;
  }

  /** Only lines that share addresses need their times. The whole map names the others. */
  private List<Placement> reusedIn(PerfMaps.Copy copy, Binary process) {
    List<Placement> placements = new ArrayList<>();
    Map<ByteBuffer, Binary> known = new HashMap<>();
    List<PerfMaps.Growth> growth = copy.growth();
    int at = 0;
    for (PerfMap.Line line : new PerfMap(copy.content()).overlappingLines()) {
      while (at < growth.size() && growth.get(at).end() <= line.offset()) {
        at++;
      }
      if (at < growth.size()) {
        Binary code = known.computeIfAbsent(line.text(), text -> binaries.add(process, text));
        Mapping mapping = new Mapping(line.start(), line.end(), 0, code, true);
        placements.add(new Placement(growth.get(at).after(), growth.get(at).by(), mapping));
      }
    }
    return placements;
  }

  /** For the record by which a runtime announces its jitdump. */
  void addDump(MmapRecord mmap, RawRecord record) {
    long mapped = header.events().timeOf(record);
    PerfMaps.Copy kept = copies.of(mmap.name(), mapped);
    JitDump dump =
        kept != null ? JitDump.of(kept.content()) : binaries.finder().jitDump(mmap.name());
    if (dump == null) {
      return;
    }
    Attr attr = header.events().of(record).attr();
    boolean sameClock =
        attr.has(Attr.Field.USE_CLOCKID) && attr.get(Attr.Field.CLOCKID) == CLOCK_MONOTONIC;
    List<JitDump.Placement> loads = dump.placements();
    // A runtime writes its first record just after mapping the file, which ties the two clocks.
    // With nothing to tie them all code counts as present, and the last at an address wins.
    boolean timed = dump.hasClockTimes() && (sameClock || mapped != 0);
    long shift = sameClock || loads.isEmpty() ? 0 : mapped - loads.getFirst().time();
    IdentityHashMap<JitLoad, Binary> known = new IdentityHashMap<>();
    List<Placement> placements = new ArrayList<>();
    for (JitDump.Placement load : loads) {
      JitLoad code = load.code();
      Binary binary = known.computeIfAbsent(code, _ -> binaries.add(mmap.name(), code));
      long start = load.address();
      long time = timed ? load.time() + shift : 0;
      Mapping mapping = new Mapping(start, start + code.size(), code.codeOffset(), binary, true);
      placements.add(new Placement(time, time, mapping));
    }
    machine.map(mmap.pid(), mmap.tid(), new GeneratedCode(placements));
  }
}
