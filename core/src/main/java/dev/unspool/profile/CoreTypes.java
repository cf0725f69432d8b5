package dev.unspool.profile;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A hybrid processor has a PMU for each type of core, so a recording has {@code cpu_core/cycles/}
 * and {@code cpu_atom/cycles/} where its user asked for {@code cycles}. This makes them one again.
 */
public final class CoreTypes {
  /** How the kernel's names for the PMUs of cores start, where there can be several. */
  private static final List<String> CORE_PMUS = List.of("cpu_", "armv", "apple_");

  private CoreTypes() {}

  /**
   * {@code cycles:u} for {@code cpu_core/cycles/u}. Any other name stays, and so does a raw code,
   * which means different things to different cores.
   */
  static String commonName(String name) {
    int open = name.indexOf('/');
    int close = name.lastIndexOf('/');
    if (open == close || !isOfCore(name)) {
      return name;
    }
    String[] parts = name.substring(open + 1, close).split(",", 2);
    String modifiers = name.substring(close + 1);
    if (parts[0].contains("=") || parts[0].matches("(r(0x)?\\p{XDigit}+)?")) {
      return name;
    } else if (parts.length == 2) {
      return parts[0] + "/" + parts[1] + "/" + modifiers;
    }
    return parts[0] + (modifiers.isEmpty() || parts[0].contains(":") ? "" : ":") + modifiers;
  }

  private static boolean isOfCore(String name) {
    for (String start : CORE_PMUS) {
      if (name.startsWith(start)) {
        return true;
      }
    }
    return false;
  }

  /**
   * For each metric, the one that it is a part of. Only {@code chosen} ones are put together, and
   * an event that was recorded twice stays two.
   */
  public static List<Metric> wholes(List<Metric> all, List<Metric> chosen) {
    Set<Metric> joinable = new HashSet<>(chosen);
    Map<String, Integer> uses = new HashMap<>();
    Map<Object, List<Metric>> families = new LinkedHashMap<>();
    for (Metric metric : all) {
      int use = uses.merge(metric.name(), 1, Integer::sum);
      String name = commonName(metric.name());
      Object key = joinable.contains(metric) ? use + " " + metric.unit() + " " + name : metric;
      families.computeIfAbsent(key, _ -> new ArrayList<>()).add(metric);
    }
    Metric[] wholes = new Metric[all.size()];
    int index = 0;
    for (List<Metric> parts : families.values()) {
      Metric first = parts.getFirst();
      boolean hasStacks = false;
      for (Metric part : parts) {
        hasStacks |= part.hasStacks();
      }
      String name = parts.size() > 1 ? commonName(first.name()) : first.name();
      Metric whole = new Metric(index++, name, first.unit(), hasStacks);
      for (Metric part : parts) {
        wholes[part.index()] = whole;
      }
    }
    return List.of(wholes);
  }

  /** {@code names} are those of the metrics that the user has chosen; none for all. */
  public static Aggregate united(Aggregate parts, List<String> names) {
    List<Metric> wholes = wholes(parts.metrics(), Metric.named(parts.metrics(), names));
    List<Metric> metrics = List.copyOf(new LinkedHashSet<>(wholes));
    if (metrics.size() == wholes.size()) {
      return parts;
    }
    Profile old = parts.profile();
    Profile profile =
        old.rewritten(
            row ->
                new Profile.Row(
                    old.labels(row).of(wholes.get(old.labels(row).metric().index())),
                    old.leaf(row),
                    old.stack(row)),
            old.stacks());
    BranchCounts branches = new BranchCounts();
    branches.addAll(parts.branches(), metric -> wholes.get(metric).index(), frame -> frame);
    return new Aggregate(
        parts.title(),
        metrics,
        profile,
        branches,
        parts.symbolizer(),
        parts.health().of(profile),
        parts.lostSamples());
  }
}
