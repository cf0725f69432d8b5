package dev.unspool.cli.recording;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.options.Quantity;
import dev.unspool.cli.options.Version;
import dev.unspool.cli.terminal.Environment;
import dev.unspool.linux.Host;
import dev.unspool.record.Settings;
import dev.unspool.record.capture.Target;
import dev.unspool.record.event.CallGraph;
import dev.unspool.record.event.Sampling;
import dev.unspool.record.event.Sampling.Flag;
import dev.unspool.record.store.Storage;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** The options of the commands that record, and the settings that they stand for. */
public final class RecordOptions {
  private static final Option FREQUENCY =
      Option.valued('F', "freq", "HZ", "samples a second, or max (999 with -g, else 4000)");
  private static final Option PERIOD = Option.valued('c', "count", "N", "sample every Nth event");
  private static final Option STACKS =
      Option.flag('g', "", "whole stacks, unwound while recording");
  private static final Option CALL_GRAPH =
      Option.valued(
          LONG_ONLY,
          "call-graph",
          "MODE",
          """
          dwarf[,SIZE]: as -g, from copies of SIZE bytes (up to 65528)
          fp[,DEPTH]: the kernel follows frame pointers
          lbr[,DEPTH]: the processor's branch records\
          """);
  private static final Option KEEP_STACKS =
      Option.flag(LONG_ONLY, "keep-stacks", "store registers and stack bytes, as perf does");
  public static final Option NO_JOIN =
      Option.flag(LONG_ONLY, "no-join", "leave a stack that outruns its copy cut");
  public static final Option OFF_CPU =
      Option.flag(
          LONG_ONLY, "off-cpu", "record also where threads wait, and for how long; implies -g");
  public static final Option NO_WAKERS =
      Option.flag(LONG_ONLY, "no-wakers", "with --off-cpu, record no wake-ups");
  private static final Option NO_JVM_MAP =
      Option.flag(
          LONG_ONLY,
          "no-jvm-map",
          "keep the addresses of a JVM's compiled code, and change nothing in it");
  private static final Option CLOCK =
      Option.valued('k', "clockid", "CLOCK", "mono, raw, real, boot, tai or a clock's number");
  public static final Option DURATION =
      Option.valued(LONG_ONLY, "duration", "TIME", "stop after sampling for, say, 30s or 5m");
  private static final Option RING =
      Option.valued('m', "mmap-pages", "SIZE", "each CPU's ring, in pages or as in 8M");
  public static final Option OUTPUT =
      Option.valued('o', "output", "FILE", "where to write (perf.data); - is standard output");
  private static final Option COMPRESS =
      Option.maybeGlued('z', "compression-level", "N", "compress with zstd, at level 1 to 22 (3)");
  private static final Option NO_BUILD_IDS = Option.flag('B', "no-buildid", "record no build ids");
  private static final Option NO_CACHE =
      Option.flag('N', "no-buildid-cache", "keep no copies of binaries in ~/.debug");
  public static final Option QUIET = Option.flag('q', "quiet", "print errors only");

  private static final Option VERBOSE =
      Option.flag('v', "verbose", "tell how each event was opened");
  private static final Option STRICT_FREQUENCY =
      Option.flag(LONG_ONLY, "strict-freq", "refuse a frequency above the kernel's limit");

  private static final Map<Option, Flag> FLAGS =
      Map.of(
          KEEP_STACKS,
          Flag.KEEP_STACKS,
          OFF_CPU,
          Flag.OFF_CPU,
          NO_WAKERS,
          Flag.NO_WAKERS,
          STRICT_FREQUENCY,
          Flag.STRICT_FREQUENCY,
          VERBOSE,
          Flag.VERBOSE,
          EventOptions.ALL_USER,
          Flag.ALL_USER,
          EventOptions.ALL_KERNEL,
          Flag.ALL_KERNEL);

  /** Each at the index of its id. */
  private static final List<String> CLOCKS =
      List.of(
          "real realtime",
          "mono monotonic",
          "",
          "",
          "raw monotonic_raw",
          "",
          "",
          "boot boottime",
          "",
          "",
          "",
          "tai");

  public static final String USUAL_OUTPUT = "perf.data";
  private static final int USUAL_COMPRESSION = 3;
  private static final long LARGEST_RING = 1 << 30;

  private RecordOptions() {}

  public static List<Option> all() {
    List<Option> all = new ArrayList<>(EventOptions.ALL);
    all.addAll(List.of(FREQUENCY, PERIOD, STRICT_FREQUENCY));
    all.addAll(List.of(STACKS, CALL_GRAPH, KEEP_STACKS, NO_JOIN, OFF_CPU, NO_WAKERS));
    all.addAll(RecordBranchOptions.ALL);
    all.addAll(StopOptions.ALL);
    all.addAll(TargetOptions.ALL);
    all.addAll(ControlOptions.ALL);
    all.addAll(List.of(DURATION, OUTPUT, COMPRESS));
    all.addAll(TriggerOptions.ALL);
    all.addAll(List.of(NO_BUILD_IDS, NO_CACHE, NO_JVM_MAP, CLOCK, RING, QUIET, VERBOSE));
    all.addAll(SampleOptions.all());
    all.addAll(NeedlessOptions.ALL);
    return all;
  }

  /** {@code usual} is the call graph where no option names one. */
  public static Settings settings(Arguments arguments, CallGraph usual) {
    return settings(arguments, usual, storage(arguments));
  }

  /** For {@code top}: whole stacks, of which the latest are kept in case a file is asked for. */
  public static Settings watching(Arguments arguments) {
    Storage given = storage(arguments);
    return settings(
        arguments,
        CallGraph.DWARF,
        new Storage(
            given.path(),
            given.compression(),
            given.buildIds(),
            given.cache(),
            new Storage.Rotation(true, 0, 0, 0),
            new Storage.Window(TriggerOptions.USUAL_WINDOW, false),
            0,
            given.version(),
            given.commandLine()));
  }

  private static Settings settings(Arguments arguments, CallGraph usual, Storage storage) {
    Target target = TargetOptions.target(arguments, "record");
    String duration = arguments.value(DURATION);
    return new Settings(
        sampling(arguments, usual, target),
        target,
        TargetOptions.inherits(arguments),
        StopOptions.stopping(arguments),
        ControlOptions.schedule(
            arguments, duration == null ? 0 : Quantity.millis(DURATION, duration)),
        arguments.has(TriggerOptions.OVERWRITE) ? 0 : ringSize(arguments),
        !arguments.has(NO_JOIN),
        !arguments.has(NO_JVM_MAP),
        storage);
  }

  private static Sampling sampling(Arguments arguments, CallGraph usual, Target target) {
    if (arguments.has(FREQUENCY) && arguments.has(PERIOD)) {
      throw new Failure("-F and -c exclude each other: give a frequency or a period");
    }
    String named = arguments.value(CALL_GRAPH);
    boolean wantsStacks =
        arguments.has(STACKS) || arguments.has(KEEP_STACKS) || arguments.has(OFF_CPU);
    Set<Flag> flags = EnumSet.noneOf(Flag.class);
    for (Map.Entry<Option, Flag> entry : FLAGS.entrySet()) {
      if (arguments.has(entry.getKey())) {
        flags.add(entry.getValue());
      }
    }
    flags.addAll(SampleOptions.flags(arguments));
    return new Sampling(
        EventOptions.selectors(arguments),
        arguments.value(FREQUENCY, "").equals("max")
            ? Sampling.HIGHEST_FREQUENCY
            : arguments.number(FREQUENCY, 1, Integer.MAX_VALUE, 0),
        arguments.number(PERIOD, 1, Long.MAX_VALUE, 0),
        named != null ? CallGraph.parse(named) : wantsStacks ? CallGraph.DWARF : usual,
        RecordBranchOptions.branches(arguments, target, arguments.values(EventOptions.EVENT)),
        flags,
        SampleOptions.fields(arguments, target),
        clock(arguments));
  }

  private static int clock(Arguments arguments) {
    String given = arguments.value(CLOCK);
    if (given == null) {
      return Sampling.USUAL_CLOCK;
    }
    String name = given.toLowerCase(Locale.ROOT).replace("clock_", "");
    for (int id = 0; id < CLOCKS.size(); id++) {
      List<String> names = List.of((id + " " + CLOCKS.get(id)).split(" ", -1));
      if (!CLOCKS.get(id).isEmpty() && names.contains(name)) {
        return id;
      }
    }
    throw new Failure("unknown clock '" + given + "'; there are mono, raw, real, boot and tai");
  }

  private static int ringSize(Arguments arguments) {
    String given = arguments.value(RING);
    if (given == null) {
      return 0;
    }
    long bytes = Quantity.bytes(RING, given, Host.pageSize());
    if (bytes > LARGEST_RING) {
      throw new Failure(RING + " " + given + ": a ring can have 1G at most");
    }
    return (int) Math.max(1, 2 * Long.highestOneBit(bytes - 1));
  }

  private static Storage storage(Arguments arguments) {
    boolean buildIds = !arguments.has(NO_BUILD_IDS);
    String level = arguments.value(COMPRESS, "0");
    List<String> commandLine = new ArrayList<>(Environment.ownArguments());
    commandLine.addFirst("unspool");
    return new Storage(
        arguments.value(OUTPUT, USUAL_OUTPUT),
        level.isEmpty() ? USUAL_COMPRESSION : (int) arguments.number(COMPRESS, 0, 22, 0),
        buildIds,
        buildIds && !arguments.has(NO_CACHE) ? Environment.buildIdCache() : null,
        TriggerOptions.rotation(arguments),
        TriggerOptions.window(arguments, ringSize(arguments)),
        TriggerOptions.maxBytes(arguments),
        "unspool " + Version.NUMBER,
        commandLine);
  }
}
