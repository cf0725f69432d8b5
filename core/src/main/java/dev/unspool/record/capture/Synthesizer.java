package dev.unspool.record.capture;

import dev.unspool.base.Text;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.Notes;
import dev.unspool.linux.BpfPrograms;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.MmapRecord.FileId;
import dev.unspool.perfdata.SyntheticRecords;
import dev.unspool.record.mapping.ProcMaps;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;

/** Makes up, from /proc, the records of what was there before the recording began. */
public final class Synthesizer {
  /** {@code _text} is among the first symbols, and the kernel takes 100 ms to list them all. */
  private static final int KALLSYMS_START = 64 << 10;

  private static final int CODE = MmapRecord.READ | MmapRecord.EXECUTE;

  private final SyntheticRecords records;

  public Synthesizer(Event first) {
    records = new SyntheticRecords(first);
  }

  public SyntheticRecords records() {
    return records;
  }

  /**
   * Adds the kernel, its modules and BPF programs. False if their addresses are hidden from this
   * user.
   */
  public boolean addKernel(boolean withBuildIds) {
    String symbols = Text.decode(Proc.bytes("/proc/kallsyms", KALLSYMS_START));
    String reference = symbols.contains(" _text\n") ? "_text" : "_stext";
    int found = symbols.indexOf(" " + reference + "\n");
    int line = symbols.lastIndexOf('\n', found) + 1;
    long start = found < 0 ? 0 : hex(symbols.substring(line, symbols.indexOf(' ', line)));
    if (start == 0) {
      return false;
    }
    TreeMap<Long, String[]> modules = new TreeMap<>(Long::compareUnsigned);
    for (String module : Proc.lines("/proc/modules")) {
      String[] fields = module.split(" ", -1); // name size users dependents state address
      modules.put(hex(fields[5].substring(2)), fields);
    }
    long end = Objects.requireNonNullElse(modules.higherKey(start), -1L);
    List<BpfPrograms.Function> programs = BpfPrograms.list();
    for (BpfPrograms.Function function : programs) { // perf names none that lies within the kernel
      end = function.start() > start ? Math.min(end, function.start()) : end;
    }
    String kernelNotes = withBuildIds ? "/sys/kernel/notes" : "";
    addKernelCode("[kernel.kallsyms]" + reference, start, end - start, start, kernelNotes);
    for (Map.Entry<Long, String[]> module : modules.entrySet()) {
      String name = module.getValue()[0];
      long address = module.getKey();
      // The size counts a module's data too, which lies elsewhere.
      long room = Objects.requireNonNullElse(modules.higherKey(address), -1L) - address;
      long size = Long.parseLong(module.getValue()[1]);
      String notes = withBuildIds ? "/sys/module/" + name + "/notes/.note.gnu.build-id" : "";
      addKernelCode("[" + name + "]", address, room > 0 ? Math.min(size, room) : size, 0, notes);
    }
    for (BpfPrograms.Function function : programs) {
      records.addKernelSymbol(function.name(), function.start(), function.size());
    }
    return true;
  }

  private void addKernelCode(String name, long start, long size, long offset, String notes) {
    byte[] bytes = Proc.bytes(notes, Integer.MAX_VALUE);
    BuildId id = Notes.buildId(ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder()));
    FileId file = new FileId(0, 0, 0, 0, id == null ? "" : id.hex());
    records.add(new MmapRecord(-1, 0, start, size, offset, file, CODE, false, name));
  }

  /** Adds the names of some threads, and the code of their processes. */
  public void addThreads(List<Integer> threads) {
    Set<Integer> processes = new HashSet<>();
    for (int tid : threads) {
      String group = Proc.status(tid, "Tgid");
      if (!group.isEmpty()) {
        int pid = Integer.parseInt(group);
        addName(pid, tid);
        // Each is asked in turn, since a leader that has ended shows no mappings.
        List<String> maps =
            processes.contains(pid) ? List.of() : Proc.lines("/proc/" + tid + "/maps");
        if (!maps.isEmpty()) {
          addMappings(pid, tid, maps);
          processes.add(pid);
        }
      }
    }
  }

  public void addEveryThread() {
    for (int pid : Proc.processes()) {
      addThreads(Proc.threads(pid));
    }
  }

  void addName(int pid, int tid) {
    String name = Proc.text("/proc/" + pid + "/task/" + tid + "/comm");
    if (!name.isEmpty()) {
      records.addName(pid, tid, name);
    }
  }

  /** Adds the code among the lines of /proc/PID/maps. */
  void addMappings(int pid, int tid, List<String> lines) {
    ProcMaps.codeOf(ProcMaps.parse(pid, tid, lines)).forEach(records::add);
  }

  private static long hex(String digits) {
    return Long.parseUnsignedLong(digits, 16);
  }
}
