package dev.unspool.cli.recording;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.cli.options.Option;
import java.util.List;

/** Options of {@code perf record} that ask for what is so anyway, or only tune how perf works. */
final class NeedlessOptions {
  private static final String GRANTED = "always on";
  private static final String TUNING = "tunes perf; accepted, and changes nothing";

  static final List<Option> ALL =
      List.of(
          Option.flag('T', "timestamp", GRANTED),
          Option.flag(LONG_ONLY, "timestamp-boundary", GRANTED),
          Option.flag(LONG_ONLY, "buildid-mmap", GRANTED),
          Option.flag(LONG_ONLY, "buildid-all", GRANTED),
          Option.flag(LONG_ONLY, "no-bpf-event", GRANTED),
          Option.valued(LONG_ONLY, "affinity", "MODE", TUNING),
          Option.maybeGlued(LONG_ONLY, "aio", "N", TUNING),
          Option.valued(LONG_ONLY, "mmap-flush", "SIZE", TUNING),
          Option.flag(LONG_ONLY, "no-buffering", TUNING),
          Option.valued(LONG_ONLY, "num-thread-synthesize", "N", TUNING),
          Option.valued(LONG_ONLY, "off-cpu-thresh", "MS", TUNING),
          Option.valued(LONG_ONLY, "proc-map-timeout", "MS", TUNING),
          Option.valued('r', "realtime", "PRIORITY", TUNING),
          Option.valued(LONG_ONLY, "synth", "KINDS", TUNING),
          Option.maybeGlued(LONG_ONLY, "threads", "SPEC", TUNING));

  private NeedlessOptions() {}
}
