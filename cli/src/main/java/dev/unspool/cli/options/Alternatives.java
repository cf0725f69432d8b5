package dev.unspool.cli.options;

import org.jspecify.annotations.Nullable;

/** What to do in the place of a command or an option of perf's that we lack. */
public final class Alternatives {
  private Alternatives() {}

  public static @Nullable String toCommand(String command) {
    return switch (command) {
      case "trace", "ftrace" ->
          "`unspool record -g -e 'syscalls:sys_enter_*'` and `unspool script` show calls with their stacks";
      case "sched", "lock", "timechart" ->
          "`unspool run --off-cpu` shows where threads wait, and draws a timeline";
      case "mem", "c2c" ->
          "`unspool record -d -W -e EVENT` and `unspool script -F +addr,data_src,weight` show each access";
      case "buildid-cache" ->
          "`unspool record` fills the cache, and the readers take --debug-dir and --symfs";
      case "data" -> "`unspool export` writes JSON and other formats";
      case "daemon" -> "`unspool record --overwrite --switch-output=signal` is a flight recorder";
      default -> null;
    };
  }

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
      case "report --parent", "report -p", "report --exclude-other", "report -x" ->
          "--focus REGEX keeps the stacks that have such a caller";
      case "report --dump-raw-trace",
          "report -D",
          "script --dump-raw-trace",
          "script -D",
          "script --dump-unsorted-raw-trace" ->
          "`unspool script --show-task-events --show-mmap-events` prints the records";
      case "report --gtk" -> "`unspool flame` writes a page for a web browser";
      case "report --threads", "report -T" -> "use --sort tid";
      case "report --socket-filter" -> "name the socket's CPUs with -C";
      case "report --switch-on", "report --switch-off", "report --show-on-off-events" ->
          "use `unspool script --switch-on EVENT | unspool report`";
      case "report --disassembler-style", "report -M", "report --source", "report --asm-raw" ->
          "the browser's annotation has keys for its form, and `unspool annotate` has options";
      case "report --prefix",
          "report --prefix-strip",
          "annotate --prefix",
          "annotate --prefix-strip" ->
          "name the folder of the sources with --source-dir";
      case "annotate --percent-type", "report --percent-type" ->
          "an annotation's shares are of the function's period, and its heading has the function's share";
      case "annotate --tui" -> "press a in `unspool report`";
      case "report --mem-mode" -> "`unspool script -F +addr,data_src,weight` prints each access";
      case "script --script",
          "script -s",
          "script --gen-script",
          "script -g",
          "script --dlfilter" ->
          "pipe `unspool script -F FIELDS` or `unspool export --format json` into a program";
      case "script --per-event-dump" -> "`unspool export -e EVENT` writes one event";
      default -> null;
    };
  }
}
