package dev.unspool.record.jit;

import dev.unspool.elf.Binary;
import dev.unspool.perfdata.MmapRecord;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The perf maps of the sampled processes, gathered to be stored with the recording. */
public final class JitNames implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final boolean asksJvms;
  private final JitDumps dumps = new JitDumps();
  private final Map<Integer, JitProcess> processes = new HashMap<>();

  /** A JVM writes its map only when asked. */
  public JitNames(boolean asksJvms) {
    this.asksJvms = asksJvms;
  }

  /** To be told of each binary when it is first sampled. */
  public void sampled(Binary binary) {
    if (binary.kind() == Binary.Kind.JIT) {
      processes.computeIfAbsent(pidOf(binary), pid -> new JitProcess(pid, asksJvms));
    }
  }

  private static int pidOf(Binary jit) {
    String name = jit.name(); // "/tmp/perf-PID.map"
    return Integer.parseInt(name, name.indexOf('-') + 1, name.lastIndexOf('.'), 10);
  }

  public void mapped(MmapRecord mmap) {
    dumps.mapped(mmap);
  }

  public void exited(int pid) {
    JitProcess process = processes.get(pid);
    if (process != null) {
      process.end();
    }
  }

  /** Gives the JVMs that still run their last chance, before any is told to end. */
  public void askLast() {
    for (JitProcess process : processes.values()) {
      process.askLast();
    }
    for (JitProcess process : processes.values()) {
      process.awaitAnswer(PATIENCE);
    }
  }

  /** The maps of these binaries and all jitdumps, by name, as they are now. */
  public Map<String, byte[]> mapsOf(List<Binary> binaries) {
    Map<String, byte[]> maps = new TreeMap<>();
    for (Binary binary : binaries) {
      JitProcess process = binary.kind() == Binary.Kind.JIT ? processes.get(pidOf(binary)) : null;
      if (process != null) {
        process.readMap();
        byte[] map = process.map();
        if (map.length > 0) {
          maps.put(binary.name(), map);
        }
      }
    }
    dumps.copyInto(maps);
    return maps;
  }

  @Override
  public void close() {
    dumps.close();
    for (JitProcess process : processes.values()) {
      process.end();
    }
  }
}
