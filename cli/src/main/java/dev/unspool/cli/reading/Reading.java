package dev.unspool.cli.reading;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Environment;
import dev.unspool.cli.terminal.Progress;
import dev.unspool.input.Input;
import dev.unspool.input.Places;
import dev.unspool.input.Recorded;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Analysis;
import dev.unspool.profile.Names;
import dev.unspool.profile.StackHealth;
import dev.unspool.symbol.demangle.Demangler;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What the commands that read a recording share: their options, progress and warnings. */
public final class Reading {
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
  static final Option MAX_STACK =
      Option.valued(LONG_ONLY, "max-stack", "N", "keep the N innermost frames (all)");
  public static final Option JOIN =
      Option.flag(LONG_ONLY, "join", "complete cut stacks from whole ones of their thread");
  static final Option STITCH =
      Option.flag(LONG_ONLY, "stitch-lbr", "complete LBR call stacks from their thread's last");
  static final Option EVENT_DEPTH =
      Option.flag(LONG_ONLY, "event-depth", "cut each branch stack to its event's max-stack");
  static final Option STRICT =
      Option.flag(LONG_ONLY, "strict", "end each stack before its first inferred frame");
  static final Option INLINE =
      Option.flag(LONG_ONLY, "inline", "show inlined functions (on; --no-inline)");
  static final Option DEMANGLE =
      Option.flag(LONG_ONLY, "demangle", "demangle C++ and Rust names (on; --no-demangle)");
  static final Option NO_ITRACE =
      Option.flag(LONG_ONLY, "no-itrace", "do not decode hardware traces, which is never done");

  private final Arguments arguments;
  private final Console console;
  private final Recorded input;
  private final Analysis analysis;
  private final Warnings warnings;

  /** Opens the recording that the options name. As in perf, a pipe on stdin is the default. */
  public Reading(Arguments arguments, Console console) {
    this(arguments, console, inputOf(arguments));
  }

  public Reading(Arguments arguments, Console console, String name) {
    this(arguments, console, Input.openRecording(name, places(arguments, console)));
  }

  public Reading(Arguments arguments, Console console, Recorded input) {
    this.arguments = arguments;
    this.console = console;
    this.input = input;
    analysis = input.analysis();
    analysis.prefetchNames();
    warnings = new Warnings(arguments, console, input);
  }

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

  public Recorded input() {
    return input;
  }

  public Analysis analysis() {
    return analysis;
  }

  public Names names(Demangler.Form form) {
    return names(form, true);
  }

  /** Without {@code needsInlines}, no debug information is read for a name. */
  public Names names(Demangler.Form form, boolean needsInlines) {
    return analysis.names(
        arguments.isOn(DEMANGLE, true) ? form : null, needsInlines && arguments.isOn(INLINE, true));
  }

  public StackOptions stackOptions() {
    return stackOptions(arguments);
  }

  public static StackOptions stackOptions(Arguments arguments) {
    int most = StackOptions.UNLIMITED;
    return new StackOptions(
        (int) Math.min(most, arguments.number(MAX_STACK, 0, Integer.MAX_VALUE, most)),
        arguments.has(JOIN),
        arguments.has(STRICT),
        arguments.has(STITCH),
        arguments.has(EVENT_DEPTH));
  }

  /** Short names without inlined functions, for messages. */
  public Names plainNames() {
    return analysis.names(Demangler.Form.SHORT, false);
  }

  /** Tells the user if many stacks are cut or false. */
  public void warnOf(StackHealth health) {
    warnings.of(health, plainNames());
  }

  /** Lists the files that were needed and not found. To be called when all names have been. */
  public void warnOfMissingFiles() {
    warnings.ofMissingFiles();
  }

  /** Reads the recording to its end. {@code printsMeanwhile}: the sink writes to stdout. */
  public void run(
      StackOptions stacks, SampleFilter filter, SampleSink sink, boolean printsMeanwhile) {
    boolean showsProgress =
        Console.isTerminal(2) && !(printsMeanwhile && (Console.isTerminal(1) || Console.isPipe(1)));
    try (Progress progress = new Progress(console, analysis.data().size(), showsProgress)) {
      input.run(stacks, filter, sink, progress);
    }
    warnOfDamage();
  }

  /** To be called once the records have been read. */
  void warnOfDamage() {
    warnings.ofDamage();
  }

  public static Places places(Arguments arguments, Console console) {
    List<String> folders = new ArrayList<>();
    for (String folder : arguments.values(DEBUG_DIR)) {
      folders.add(existing(DEBUG_DIR, folder));
    }
    return new Places(
        existing(arguments, SYMFS),
        folders,
        Environment.buildIdCache(),
        existing(arguments, KALLSYMS),
        existing(arguments, VMLINUX),
        Downloads.servers(console));
  }

  private static @Nullable String existing(Arguments arguments, Option option) {
    String value = arguments.value(option);
    return value == null ? null : existing(option, value);
  }

  /** The absolute path that an option names. A mistyped one must not pass for missing names. */
  public static String existing(Option option, String value) {
    if (!Files.exists(Text.path(value))) {
      throw new Failure(option + " " + value + ": No such file or directory");
    }
    return Text.name(Text.path(value));
  }
}
