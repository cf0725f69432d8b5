package dev.unspool.profile;

import dev.unspool.base.Failure;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/**
 * What samples measure: an event of a recording, or a kind of value in another tool's profile.
 * Within one aggregate each is one object.
 */
public final class Metric {
  /** The metric whose samples are waits, weighted by their length. */
  public static final String OFF_CPU_NAME = "offcpu-time";

  public static final String NANOSECONDS = "nanoseconds";
  public static final String COUNT = "count";

  private static final int NO_FIT = 2;

  private final int index;
  private final String name;
  private final String unit;
  private final boolean hasStacks;

  public Metric(int index, String name, String unit, boolean hasStacks) {
    this.index = index;
    this.name = name;
    this.unit = unit;
    this.hasStacks = hasStacks;
  }

  /**
   * Those that a user names, with or without their modifiers, terms and {@link CoreTypes}. All, if
   * none is named.
   */
  public static List<Metric> named(List<Metric> all, List<String> names) {
    Set<Metric> chosen = new LinkedHashSet<>();
    for (String name : names) {
      int best = NO_FIT;
      for (Metric metric : all) {
        best = Math.min(best, metric.fit(name));
      }
      if (best == NO_FIT) {
        throw new Failure("no event '" + name + "' was recorded, only " + namesOf(all, ", "));
      }
      for (Metric metric : all) {
        if (metric.fit(name) == best) {
          chosen.add(metric);
        }
      }
    }
    return names.isEmpty() ? all : List.copyOf(chosen);
  }

  public static String namesOf(List<Metric> metrics, String separator) {
    StringJoiner names = new StringJoiner(separator);
    for (Metric metric : metrics) {
      names.add(metric.name);
    }
    return names.toString();
  }

  /** The less, the closer. */
  private int fit(String wanted) {
    int fit = NO_FIT;
    for (String spelling : List.of(name, CoreTypes.commonName(name))) {
      if (spelling.equals(wanted)) {
        return 0;
      } else if (spelling.startsWith(wanted + ":") || spelling.startsWith(wanted + "/")) {
        fit = 1;
      }
    }
    return fit;
  }

  /** Its place among the metrics of its aggregate. */
  public int index() {
    return index;
  }

  public String name() {
    return name;
  }

  /** Of its periods: {@link #NANOSECONDS}, {@link #COUNT}, or what another tool's profile says. */
  public String unit() {
    return unit;
  }

  public boolean hasStacks() {
    return hasStacks;
  }

  public boolean isTime() {
    return unit.equals(NANOSECONDS);
  }

  public boolean isOffCpu() {
    return name.equals(OFF_CPU_NAME);
  }
}
