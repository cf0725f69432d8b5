package dev.unspool.perfdata;

import dev.unspool.perfdata.Attr.Field;
import java.util.List;

/** perf's names for the kernel's generic events, each at the index that is its config value. */
public final class EventNames {
  public static final List<String> HARDWARE =
      List.of(
          "cycles",
          "instructions",
          "cache-references",
          "cache-misses",
          "branches",
          "branch-misses",
          "bus-cycles",
          "stalled-cycles-frontend",
          "stalled-cycles-backend",
          "ref-cycles");
  public static final List<String> SOFTWARE =
      List.of(
          "cpu-clock",
          "task-clock",
          "page-faults",
          "context-switches",
          "cpu-migrations",
          "minor-faults",
          "major-faults",
          "alignment-faults",
          "emulation-faults",
          "dummy",
          "bpf-output",
          "cgroup-switches");
  public static final List<String> CACHES =
      List.of("L1-dcache", "L1-icache", "LLC", "dTLB", "iTLB", "branch", "node");
  public static final List<String> CACHE_ACCESSES = List.of("loads", "stores", "prefetches");
  public static final List<String> CACHE_MISSES =
      List.of("load-misses", "store-misses", "prefetch-misses");

  private EventNames() {}

  /** The name of an event that its recording leaves unnamed. */
  static String of(Attr attr) {
    long config = attr.get(Field.CONFIG);
    long type = attr.get(Field.TYPE);
    return switch ((int) type) {
      case Event.HARDWARE -> pick(HARDWARE, config & 0xffffffffL) + modifiers(attr);
      case Event.SOFTWARE -> pick(SOFTWARE, config) + modifiers(attr);
      case Event.TRACEPOINT -> "unknown tracepoint";
      case Event.CACHE ->
          pick(CACHES, config & 0xff)
              + "-"
              + pick((config >> 16 & 0xff) == 0 ? CACHE_ACCESSES : CACHE_MISSES, config >> 8 & 0xff)
              + modifiers(attr);
      case Event.RAW -> "raw 0x" + Long.toHexString(config) + modifiers(attr);
      case Event.BREAKPOINT -> "mem:0x" + Long.toHexString(attr.get(Field.CONFIG1));
      default -> "unknown attr type: " + type;
    };
  }

  private static String pick(List<String> names, long index) {
    return index >= 0 && index < names.size() ? names.get((int) index) : "unknown";
  }

  private static String modifiers(Attr attr) {
    String levels =
        (attr.has(Field.EXCLUDE_KERNEL) ? "" : "k")
            + (attr.has(Field.EXCLUDE_USER) ? "" : "u")
            + (attr.has(Field.EXCLUDE_HV) ? "" : "h");
    String letters =
        (levels.length() == 3 ? "" : levels) + "p".repeat((int) attr.get(Field.PRECISE_IP));
    return letters.isEmpty() ? "" : ":" + letters;
  }
}
