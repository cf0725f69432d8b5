package dev.unspool.cli.recording;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.terminal.Inheritance;
import dev.unspool.linux.Launch;
import dev.unspool.record.capture.Target;
import dev.unspool.record.event.Catalog;
import dev.unspool.record.event.Counting;
import dev.unspool.record.event.EventSelector;
import dev.unspool.record.event.EventSources;
import dev.unspool.stat.Aggregation;
import dev.unspool.stat.StatSettings;
import dev.unspool.stat.StatSettings.Flag;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The options of {@code stat} that say what is counted and when, and their settings. */
public final class StatOptions {
  private static final Option DETAILED =
      Option.flag('d', "detailed", "add events of the data caches; twice or thrice for more");
  private static final Option NULL =
      Option.flag('n', "null", "count nothing, and only take the time");
  private static final Option EACH_CGROUP =
      Option.valued(
          LONG_ONLY, "for-each-cgroup", "LIST", "with -a, count all events in each cgroup");
  static final Option REPEAT =
      Option.valued('r', "repeat", "N", "give the means of N runs and their spread; 0 for no end");
  private static final Option BEFORE =
      Option.valued(LONG_ONLY, "pre", "LINE", "a shell's line to run before each run");
  private static final Option AFTER =
      Option.valued(LONG_ONLY, "post", "LINE", "one to run after each");
  static final Option INTERVAL =
      Option.valued('I', "interval-print", "MS", "print the counts of each interval");
  private static final Option INTERVALS =
      Option.valued(LONG_ONLY, "interval-count", "N", "stop after N intervals");
  static final Option SUMMARY = Option.flag(LONG_ONLY, "summary", "print the whole after them");
  private static final Option TIMEOUT =
      Option.valued(LONG_ONLY, "timeout", "MS", "stop after so many milliseconds");
  private static final Option SYNC =
      Option.flag('S', "sync", "write out the page cache before each run");
  private static final Option SCALE =
      Option.flag(LONG_ONLY, "scale", "scale multiplexed counts up (on)");
  private static final Option NO_MERGE =
      Option.flag(LONG_ONLY, "no-merge", "keep the numbered units of a PMU apart");
  private static final Option HYBRID_MERGE =
      Option.flag(LONG_ONLY, "hybrid-merge", "add up the kinds of core");
  private static final Option VERBOSE =
      Option.flag('v', "verbose", "tell how each event was opened, or why not");

  /** Each at the index of its {@link Aggregation}, less one. */
  private static final List<Option> PLACES =
      List.of(
          Option.flag(LONG_ONLY, "per-thread", "with -p or -t, counts for each thread"),
          Option.flag('A', "no-aggr", "with -a or -C, counts for each CPU"),
          Option.flag(LONG_ONLY, "per-core", "for each core"),
          Option.flag(LONG_ONLY, "per-die", "for each die"),
          Option.flag(LONG_ONLY, "per-socket", "for each socket"),
          Option.flag(LONG_ONLY, "per-node", "for each NUMA node"));

  /** What each -d adds. */
  private static final List<String> DETAILS =
      List.of(
          "L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses",
          "L1-icache-loads,L1-icache-load-misses,dTLB-loads,dTLB-load-misses,iTLB-loads,iTLB-load-misses",
          "L1-dcache-prefetches,L1-dcache-prefetch-misses");

  private StatOptions() {}

  public static List<Option> all() {
    List<Option> all = new ArrayList<>(EventOptions.ALL);
    all.addAll(List.of(DETAILED, NULL));
    all.addAll(TargetOptions.FOR_STAT);
    all.add(EACH_CGROUP);
    all.addAll(PLACES);
    all.addAll(List.of(REPEAT, BEFORE, AFTER, SYNC, INTERVAL, INTERVALS, SUMMARY, TIMEOUT));
    all.addAll(ControlOptions.ALL);
    all.addAll(List.of(SCALE, NO_MERGE, HYBRID_MERGE, VERBOSE));
    all.addAll(StatOutput.OPTIONS);
    return all;
  }

  public static StatSettings settings(Arguments arguments) {
    Target target = TargetOptions.target(arguments, "count");
    String cgroups = arguments.value(EACH_CGROUP);
    if (cgroups != null && !(target instanceof Target.Cpus cpus && cpus.cgroups().isEmpty())) {
      throw new Failure(EACH_CGROUP + " needs -a or -C, and excludes -G");
    }
    return new StatSettings(
        counting(arguments, target),
        target,
        !arguments.has(TargetOptions.NO_INHERIT),
        cgroups == null ? List.of() : List.of(cgroups.split(",", -1)),
        aggregation(arguments, target),
        repetition(arguments),
        intervals(arguments),
        flags(arguments));
  }

  private static Counting counting(Arguments arguments, Target target) {
    List<EventSelector> events = EventOptions.selectors(arguments);
    if (events.isEmpty()) {
      String clock = target instanceof Target.Cpus ? "cpu-clock," : "task-clock,";
      events.add(new EventSelector(clock + usualEvents(), ""));
    }
    int details = Math.min(DETAILS.size(), arguments.values(DETAILED).size());
    events.addAll(EventSelector.unfiltered(DETAILS.subList(0, details)));
    String level =
        arguments.has(EventOptions.ALL_USER)
            ? "u"
            : arguments.has(EventOptions.ALL_KERNEL) ? "k" : "";
    return new Counting(arguments.has(NULL) ? List.of() : events, level);
  }

  /** As with perf, stalled cycles are among them only where the processor counts them. */
  private static String usualEvents() {
    List<String> events =
        new ArrayList<>(List.of("context-switches,cpu-migrations,page-faults,cycles"));
    events.addAll(
        new Catalog(EventSources.ofThisMachine())
            .coreAliases("stalled-cycles-frontend", "stalled-cycles-backend"));
    events.add("instructions,branches,branch-misses");
    return String.join(",", events);
  }

  private static Aggregation aggregation(Arguments arguments, Target target) {
    Aggregation chosen = Aggregation.GLOBAL;
    for (Arguments.Use use : arguments.uses()) {
      if (use.isOn() && PLACES.contains(use.option())) {
        chosen = Aggregation.values()[1 + PLACES.indexOf(use.option())];
        boolean isOfThreads = chosen == Aggregation.THREAD;
        if (isOfThreads ? !(target instanceof Target.Tasks) : !(target instanceof Target.Cpus)) {
          throw new Failure(use.option() + (isOfThreads ? " needs -p or -t" : " needs -a or -C"));
        }
      }
    }
    return chosen;
  }

  private static StatSettings.Repetition repetition(Arguments arguments) {
    int runs = (int) arguments.number(REPEAT, 0, Integer.MAX_VALUE, 1);
    if (runs != 1 && arguments.operands().isEmpty()) {
      throw new Failure(REPEAT + " needs a command");
    }
    return new StatSettings.Repetition(
        runs, shell(arguments.value(BEFORE)), shell(arguments.value(AFTER)));
  }

  private static @Nullable Launch shell(@Nullable String line) {
    return line == null ? null : Inheritance.launch(List.of("/bin/sh", "-c", line));
  }

  private static StatSettings.Intervals intervals(Arguments arguments) {
    arguments.forbidBoth(INTERVALS, TIMEOUT);
    if (arguments.has(INTERVALS) && !arguments.has(INTERVAL)) {
      throw new Failure(INTERVALS + " needs " + INTERVAL);
    }
    long millis = arguments.number(INTERVAL, 1, Integer.MAX_VALUE, 0);
    long limit = millis * arguments.number(INTERVALS, 0, Integer.MAX_VALUE, 0);
    return new StatSettings.Intervals(
        millis, arguments.number(TIMEOUT, 1, Integer.MAX_VALUE, limit));
  }

  private static Set<Flag> flags(Arguments arguments) {
    Set<Flag> flags = EnumSet.noneOf(Flag.class);
    Map<Option, Flag> plain =
        Map.of(
            NO_MERGE,
            Flag.UNMERGED,
            HYBRID_MERGE,
            Flag.HYBRID_MERGED,
            SUMMARY,
            Flag.SUMMARY,
            SYNC,
            Flag.SYNC,
            VERBOSE,
            Flag.VERBOSE);
    for (Map.Entry<Option, Flag> entry : plain.entrySet()) {
      if (arguments.has(entry.getKey())) {
        flags.add(entry.getValue());
      }
    }
    if (!arguments.isOn(SCALE, true)) {
      flags.add(Flag.UNSCALED);
    }
    return flags;
  }
}
