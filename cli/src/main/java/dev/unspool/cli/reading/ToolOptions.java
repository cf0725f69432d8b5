package dev.unspool.cli.reading;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.cli.options.Option;
import java.util.ArrayList;
import java.util.List;

/** perf's options for the tools that it reads with. unspool needs none, so they change nothing. */
public final class ToolOptions {
  private static final String TUNING = "tunes perf; accepted, and changes nothing";

  private static final List<Option> ALL =
      List.of(
          Option.valued(LONG_ONLY, "addr2line", "PATH", TUNING),
          Option.valued(LONG_ONLY, "addr2line-style", "STYLE", TUNING),
          Option.valued(LONG_ONLY, "unwind-style", "STYLE", TUNING),
          Option.flag(LONG_ONLY, "demangle-kernel", "always on"),
          Option.flag('v', "verbose", "accepted: what is missing is always told"));

  /** For perf's disassembler and its search for the kernel's files. */
  private static final List<Option> FURTHER =
      List.of(
          Option.valued(LONG_ONLY, "objdump", "PATH", TUNING),
          Option.flag('m', "modules", "always on"),
          Option.flag(LONG_ONLY, "skip-empty", "always on"));

  private ToolOptions() {}

  public static List<Option> forScript() {
    return ALL;
  }

  public static List<Option> forReport() {
    List<Option> all = new ArrayList<>(ALL);
    all.addAll(FURTHER);
    return all;
  }
}
