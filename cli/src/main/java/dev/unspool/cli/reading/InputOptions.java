package dev.unspool.cli.reading;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.DiskCache;
import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Environment;
import dev.unspool.input.SearchPaths;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.pipeline.StackOptions.Flag;
import dev.unspool.symbol.demangle.Demangler;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The options that say what to read, where its files are, and how to make stacks and names. */
public final class InputOptions {
  public static final Option INPUT =
      Option.valued('i', "input", "FILE", "what to read (perf.data); - for standard input");
  public static final Option FORCE =
      Option.flag('f', "force", "accepted for perf's sake: a file of any owner is read");
  public static final Option SYMFS =
      Option.valued(LONG_ONLY, "symfs", "DIR", "look for binaries under this root");
  public static final Option DEBUG_DIR =
      Option.valued(
          LONG_ONLY, "debug-dir", "DIR", "also search this folder by build id (repeatable)");
  public static final Option KALLSYMS =
      Option.valued(LONG_ONLY, "kallsyms", "FILE", "take kernel names from this list");
  public static final Option VMLINUX =
      Option.valued('k', "vmlinux", "FILE", "take kernel names from this image");
  private static final Option MAX_STACK =
      Option.valued(LONG_ONLY, "max-stack", "N", "keep the N innermost frames (all)");
  public static final Option JOIN =
      Option.flag(LONG_ONLY, "join", "complete cut stacks from whole ones of their thread");
  private static final Option STITCH =
      Option.flag(LONG_ONLY, "stitch-lbr", "complete LBR call stacks from their thread's last");
  private static final Option EVENT_DEPTH =
      Option.flag(LONG_ONLY, "event-depth", "cut each branch stack to its event's max-stack");
  static final Option STRICT =
      Option.flag(LONG_ONLY, "strict", "end each stack before its first inferred frame");
  private static final Option INLINE =
      Option.flag(LONG_ONLY, "inline", "show inlined functions (on; --no-inline)");
  private static final Option DEMANGLE =
      Option.flag(LONG_ONLY, "demangle", "demangle C++, Rust and OCaml (on; --no-demangle)");
  private static final Option NO_ITRACE =
      Option.flag(LONG_ONLY, "no-itrace", "do not decode hardware traces, which is never done");

  private InputOptions() {}

  /** A command's own options, followed by the shared ones. */
  public static List<Option> optionsWith(Option... own) {
    List<Option> options = new ArrayList<>(List.of(INPUT));
    options.addAll(List.of(own));
    options.addAll(
        List.of(
            MAX_STACK,
            EVENT_DEPTH,
            JOIN,
            STITCH,
            STRICT,
            INLINE,
            DEMANGLE,
            SYMFS,
            DEBUG_DIR,
            KALLSYMS,
            VMLINUX,
            NO_ITRACE,
            FORCE));
    return options;
  }

  public static String inputOf(Arguments arguments) {
    String named = arguments.value(INPUT);
    return named != null ? named : Console.hasPipedInput() ? "-" : "perf.data";
  }

  public static StackOptions stackOptions(Arguments arguments) {
    int most = StackOptions.UNLIMITED;
    return new StackOptions(
        (int) Math.min(most, arguments.number(MAX_STACK, 0, Integer.MAX_VALUE, most)),
        arguments.switchedOn(
            Map.of(
                JOIN,
                Flag.JOIN,
                STRICT,
                Flag.STRICT,
                STITCH,
                Flag.STITCH,
                EVENT_DEPTH,
                Flag.CUT_BRANCHES)));
  }

  /** Null for names as the binaries spell them. */
  public static Demangler.@Nullable Form form(Arguments arguments, Demangler.Form usual) {
    return arguments.isOn(DEMANGLE, true) ? usual : null;
  }

  public static boolean showsInlines(Arguments arguments) {
    return arguments.isOn(INLINE, true);
  }

  public static SearchPaths places(Arguments arguments, Console console) {
    return SearchPaths.local(
            path(arguments, SYMFS),
            paths(arguments, DEBUG_DIR),
            Environment.buildIdCache(),
            path(arguments, KALLSYMS),
            path(arguments, VMLINUX),
            Downloads.servers(console))
        .with(cache());
  }

  public static DiskCache cache() {
    return DiskCache.of(Environment::variable);
  }

  /** What the uses of an option name, as absolute paths that exist. */
  public static List<String> paths(Arguments arguments, Option option) {
    List<String> paths = new ArrayList<>();
    for (String value : arguments.values(option)) {
      paths.add(existing(option, value));
    }
    return paths;
  }

  private static @Nullable String path(Arguments arguments, Option option) {
    String value = arguments.value(option);
    return value == null ? null : existing(option, value);
  }

  /** A mistyped path must not pass for missing names. */
  private static String existing(Option option, String value) {
    if (!Files.exists(Text.path(value))) {
      throw new Failure(option + " " + value + ": No such file or directory");
    }
    return Text.name(Text.path(value));
  }
}
