package dev.unspool.cli.options;

import org.jspecify.annotations.Nullable;

/** What to do in the place of an option of perf's that we lack. */
final class Alternatives {
  private Alternatives() {}

  static @Nullable String to(String command, String option) {
    return switch (command + " " + option) {
      case "record --group", "stat --group", "stat -g" ->
          "use braces, as in -e '{cycles,instructions}'";
      case "record --stat", "record -s" -> "`unspool stat --per-thread -p PID` counts by thread";
      case "record --all-cgroups" -> "-G records the cgroups that it names";
      case "record --setup-filter" -> "--filter has the kernel test tracepoints, with no set-up";
      case "record --kcore", "record --vmlinux" ->
          "kallsyms is kept anyway, and `unspool report --vmlinux` reads a kernel's image";
      case "record --debuginfod" ->
          "the commands that read a recording ask the servers in DEBUGINFOD_URLS";
      case "record --dry-run" ->
          "`unspool record -v -o /dev/null true` shows how events are opened";
      case "record --timestamp-filename" -> "use -o perf.data.$(date +%Y%m%d%H%M%S)";
      case "stat --metrics",
          "stat -M",
          "stat --topdown",
          "stat --td-level",
          "stat --transaction",
          "stat -T" ->
          "name the events with -e; `unspool list pfm` shows the vendor's";
      case "stat --metric-only" -> "with -x or -j the derived figures are fields of their own";
      case "stat --cputype", "stat --pmu-filter" ->
          "name the kind of core, as in -e cpu_core/cycles/";
      case "stat --per-cache", "stat --per-cluster" -> "there are --per-core, --per-die and -A";
      default -> null;
    };
  }
}
