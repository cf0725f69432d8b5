package dev.unspool.stat;

import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The rates and ratios that stand beside counts, in perf 6.1's words. */
final class DerivedFigures {
  /** {@code suffix} follows the number for people, and is no part of the unit. */
  record Figure(double value, int decimals, String suffix, String unit) {}

  // The kernel's numbers of the hardware events.
  private static final int CYCLES = 0;
  private static final int INSTRUCTIONS = 1;
  private static final int CACHE_REFERENCES = 2;
  private static final int CACHE_MISSES = 3;
  private static final int BRANCHES = 4;
  private static final int BRANCH_MISSES = 5;
  private static final int FRONTEND_STALLS = 7;
  private static final int BACKEND_STALLS = 8;

  /** The configs of a cache's load misses differ from those of its loads in this bit. */
  private static final int MISS = 1 << 16;

  private static final List<String> CACHES =
      List.of("L1-dcache", "L1-icache", "LL-cache", "dTLB cache", "iTLB cache");
  private static final List<Field> LEVELS =
      List.of(Field.EXCLUDE_USER, Field.EXCLUDE_KERNEL, Field.EXCLUDE_HOST, Field.EXCLUDE_IDLE);
  private static final List<String> RATES = List.of("/sec", "K/sec", "M/sec", "G/sec");

  private final Map<String, List<CountRow>> byPlace = new HashMap<>();
  private final double seconds;

  DerivedFigures(List<CountRow> rows, double seconds) {
    this.seconds = seconds;
    for (CountRow row : rows) {
      byPlace.computeIfAbsent(placeOf(row), _ -> new ArrayList<>()).add(row);
    }
  }

  private static String placeOf(CountRow row) {
    return row.series().cgroup() + " " + row.place();
  }

  /** None where what it would be divided by was not counted. Only instructions can have two. */
  List<Figure> of(CountRow row) {
    long type = row.series().attr().get(Field.TYPE);
    int config = (int) row.series().attr().get(Field.CONFIG);
    if (!row.isCounted()) {
      return List.of();
    } else if (row.series().isClock()) {
      return ratio(row.value() / 1000, seconds, 3, "", "CPUs utilized");
    } else if (type == Event.CACHE && config >= MISS && config < MISS + CACHES.size()) {
      return share(row, config - MISS, "of all " + CACHES.get(config - MISS) + " accesses");
    } else if (type != Event.HARDWARE) {
      return rate(row);
    }
    return switch (config) {
      case CYCLES -> ratio(row.value() / 1e9, clockSeconds(row), 3, "", "GHz");
      case INSTRUCTIONS -> ofInstructions(row);
      case CACHE_MISSES ->
          ratio(100 * row.value(), peer(row, CACHE_REFERENCES), 3, " %", "of all cache refs");
      case BRANCH_MISSES -> share(row, BRANCHES, "of all branches");
      case FRONTEND_STALLS -> share(row, CYCLES, "frontend cycles idle");
      case BACKEND_STALLS -> share(row, CYCLES, "backend cycles idle");
      default -> rate(row);
    };
  }

  private List<Figure> ofInstructions(CountRow row) {
    List<Figure> figures =
        new ArrayList<>(ratio(row.value(), peer(row, CYCLES), 2, " ", "insn per cycle"));
    double stalls = Math.max(peer(row, FRONTEND_STALLS), peer(row, BACKEND_STALLS));
    if (stalls > 0) {
      figures.addAll(ratio(stalls, row.value(), 2, " ", "stalled cycles per insn"));
    }
    return figures;
  }

  private List<Figure> share(CountRow row, int whole, String unit) {
    return ratio(100 * row.value(), peer(row, whole), 2, "%", unit);
  }

  /** For each second of CPU time. */
  private List<Figure> rate(CountRow row) {
    double clock = clockSeconds(row);
    double count = row.value();
    int unit = 0;
    for (; count > 1000 * clock && unit < RATES.size() - 1; unit++) {
      count /= 1000;
    }
    return ratio(count, clock, 3, "", RATES.get(unit));
  }

  private static List<Figure> ratio(
      double part, double whole, int decimals, String suffix, String unit) {
    return whole > 0 ? List.of(new Figure(part / whole, decimals, suffix, unit)) : List.of();
  }

  private double clockSeconds(CountRow row) {
    for (CountRow other : neighboursOf(row)) {
      if (other.series().isClock() && other.isCounted()) {
        return other.value() / 1000;
      }
    }
    return 0;
  }

  /** The count of another event of the row's type, at the same levels and on the same cores. */
  private double peer(CountRow row, int config) {
    Attr own = row.series().attr();
    long wanted = (own.get(Field.CONFIG) & -(1L << Integer.SIZE)) | config;
    for (CountRow other : neighboursOf(row)) {
      Attr attr = other.series().attr();
      boolean isPeer =
          attr.get(Field.TYPE) == own.get(Field.TYPE) && attr.get(Field.CONFIG) == wanted;
      for (Field level : LEVELS) {
        isPeer &= attr.get(level) == own.get(level);
      }
      if (isPeer && other.isCounted()) {
        return other.value();
      }
    }
    return 0;
  }

  private List<CountRow> neighboursOf(CountRow row) {
    return byPlace.getOrDefault(placeOf(row), List.of());
  }
}
