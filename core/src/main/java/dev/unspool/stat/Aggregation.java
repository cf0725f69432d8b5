package dev.unspool.stat;

import dev.unspool.linux.Proc;

/** The places for which counts are given apart, with perf's labels. */
public enum Aggregation {
  GLOBAL,
  THREAD,
  CPU,
  CORE,
  DIE,
  SOCKET,
  NODE;

  private static final String CPUS = "/sys/devices/system/cpu/cpu";

  /** Whether a place has several CPUs. Its rows then stand together, and tell how many. */
  boolean joinsCpus() {
    return this != GLOBAL && this != THREAD && this != CPU;
  }

  /** The place of a counter that is bound to this thread, or else to this CPU. */
  String placeOf(int tid, int cpu) {
    return switch (this) {
      case GLOBAL -> "";
      case THREAD -> Proc.text("/proc/" + tid + "/comm") + "-" + tid;
      case CPU -> "CPU" + cpu;
      case CORE -> DIE.placeOf(tid, cpu) + "-C" + topology(cpu, "core_id");
      case DIE -> SOCKET.placeOf(tid, cpu) + "-D" + topology(cpu, "die_id");
      case SOCKET -> "S" + topology(cpu, "physical_package_id");
      case NODE -> "N" + nodeOf(cpu);
    };
  }

  /** A machine that does not know says -1, or has no such file. */
  private static long topology(int cpu, String name) {
    return Math.max(0, Proc.number(CPUS + cpu + "/topology/" + name, 0));
  }

  private static String nodeOf(int cpu) {
    for (String name : Proc.names(CPUS + cpu)) {
      if (name.startsWith("node")) {
        return name.substring("node".length());
      }
    }
    return "0";
  }
}
