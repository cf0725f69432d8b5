package dev.unspool.record.event;

import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.EventNames;
import java.util.List;
import java.util.Locale;

/** The events that the kernel names alike on every machine, in all of perf's spellings. */
final class GenericEvents {
  private static final List<String> CACHES =
      List.of(
          "l1-dcache l1-d l1d l1-data",
          "l1-icache l1-i l1i l1-instruction",
          "llc l2",
          "dtlb d-tlb data-tlb",
          "itlb i-tlb instruction-tlb",
          "branch bpu btb bpc",
          "node");
  private static final List<String> OPERATIONS =
      List.of(
          "loads load read",
          "stores store write",
          "prefetches prefetch speculative-read speculative-load");
  private static final List<String> RESULTS = List.of("refs reference ops access", "misses miss");

  private GenericEvents() {}

  /** Gives {@code spec} the type and config of a name. False if it is no generic one. */
  static boolean select(String name, EventSpec spec) {
    String usual = usualName(name);
    long cache;
    if (EventNames.HARDWARE.contains(usual)) {
      spec.select(Event.HARDWARE, EventNames.HARDWARE.indexOf(usual));
    } else if (EventNames.SOFTWARE.contains(usual)) {
      spec.select(Event.SOFTWARE, EventNames.SOFTWARE.indexOf(usual));
    } else if (isRaw(name)) {
      spec.select(Event.RAW, rawConfig(name));
    } else if ((cache = cacheConfig(name)) >= 0) {
      spec.select(Event.CACHE, cache);
    } else {
      return false;
    }
    return true;
  }

  private static String usualName(String name) {
    return switch (name) {
      case "cpu-cycles" -> "cycles";
      case "branch-instructions" -> "branches";
      case "idle-cycles-frontend" -> "stalled-cycles-frontend";
      case "idle-cycles-backend" -> "stalled-cycles-backend";
      case "faults" -> "page-faults";
      case "cs" -> "context-switches";
      case "migrations" -> "cpu-migrations";
      default -> name;
    };
  }

  static boolean isRaw(String name) {
    return name.startsWith("r") && name.matches("r(0x)?\\p{XDigit}{1,16}");
  }

  static long rawConfig(String name) {
    return Long.parseUnsignedLong(name.substring(name.startsWith("r0x") ? 3 : 1), 16);
  }

  /** A cache, then perhaps an operation, then perhaps a result. -1 for any other name. */
  private static long cacheConfig(String name) {
    StringBuilder rest = new StringBuilder(name.toLowerCase(Locale.ROOT)).append('-');
    long cache = take(CACHES, rest);
    long operation = Math.max(0, take(OPERATIONS, rest));
    long result = Math.max(0, take(RESULTS, rest));
    return cache < 0 || !rest.isEmpty() ? -1 : cache | operation << 8 | result << 16;
  }

  private static int take(List<String> choices, StringBuilder rest) {
    for (int i = 0; i < choices.size(); i++) {
      for (String spelling : choices.get(i).split(" ", -1)) {
        if (rest.indexOf(spelling + "-") == 0) {
          rest.delete(0, spelling.length() + 1);
          return i;
        }
      }
    }
    return -1;
  }
}
