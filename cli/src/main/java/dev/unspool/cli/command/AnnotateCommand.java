package dev.unspool.cli.command;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.Filters;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.reading.Reading;
import dev.unspool.cli.reading.ToolOptions;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Pager;
import dev.unspool.input.AggregateOptions;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Pruning;
import dev.unspool.profile.Selection;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.annotate.Annotation;
import dev.unspool.view.annotate.Sources;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

final class AnnotateCommand implements Command {
  private static final Option SYMBOL =
      Option.valued('s', "symbol", "FUNCTION", "the function, in the place of the operand");
  private static final Option DSOS =
      Option.valued('d', "dsos", "LIST", "look for it only in these binaries");
  private static final Option EVENT =
      Option.valued('e', "event", "NAME", "the event (the first that has samples in it)");
  private static final Option CHILDREN =
      Option.flag(LONG_ONLY, "children", "give calls the cost of the callee (on; --no-children)");
  private static final Option SOURCE =
      Option.flag(LONG_ONLY, "source", "list the source (on; --no-source)");
  private static final Option INSTRUCTIONS =
      Option.flag(LONG_ONLY, "instructions", "list the instructions (on; --no-instructions)");
  static final Option SOURCE_DIR =
      Option.valued(LONG_ONLY, "source-dir", "DIR", "look for source files here (repeatable)");
  private static final Option SYNTAX =
      Option.valued('M', "disassembler-style", "STYLE", "att (the default) or intel");
  private static final Option STDIO2 =
      Option.flag(LONG_ONLY, "stdio2", "one listing, with the source among the instructions");
  private static final Option PRINT_LINE = Option.flag('l', "print-line", "always on");
  private static final Option FULL_PATHS = Option.flag('P', "full-paths", "always on");

  @Override
  public String operands() {
    return "[FUNCTION]";
  }

  @Override
  public boolean allowsLateOptions() {
    return true;
  }

  @Override
  public List<Option> options() {
    List<Option> options =
        InputOptions.optionsWith(
            SYMBOL,
            DSOS,
            EVENT,
            CHILDREN,
            SOURCE,
            INSTRUCTIONS,
            SOURCE_DIR,
            SYNTAX,
            Filters.COMMS,
            Filters.PID,
            Filters.TID,
            Filters.CPU,
            Filters.TIME,
            ReportOptions.STDIO,
            STDIO2,
            ReportOptions.COLOUR,
            PRINT_LINE,
            FULL_PATHS);
    options.addAll(ToolOptions.forReport());
    return options;
  }

  @Override
  public String lacking() {
    return "-D --dump-raw-trace -n --show-nr-samples -q --quiet --asm-raw --code-with-type"
        + " --data-type --group --gtk --ignore-vmlinux --insn-stat --itrace --percent-limit"
        + " --percent-type --prefix --prefix-strip --show-total-period --skip-missing --tui"
        + " --type-stat";
  }

  @Override
  public String examples() {
    return """
    unspool annotate               the hottest function
    unspool annotate parse_expr
    unspool annotate --no-instructions --source-dir ~/src/server 'Parser::next(int)'
    """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    String function = function(arguments);
    String syntax = arguments.value(SYNTAX, "att");
    if (!syntax.equals("att") && !syntax.equals("intel")) {
      throw new Failure(SYNTAX + " " + syntax + ": att or intel is due");
    }
    Set<Annotation.Flag> flags =
        arguments.switchedOn(
            Map.of(
                CHILDREN,
                Annotation.Flag.CHILDREN,
                SOURCE,
                Annotation.Flag.SOURCE,
                INSTRUCTIONS,
                Annotation.Flag.INSTRUCTIONS,
                STDIO2,
                Annotation.Flag.INTERLEAVED),
            CHILDREN,
            SOURCE,
            INSTRUCTIONS);
    if (syntax.equals("intel")) {
      flags.add(Annotation.Flag.INTEL_SYNTAX);
    }
    Reading reading = Reading.ofRecording(arguments, console);
    StackOptions stacks =
        flags.contains(Annotation.Flag.CHILDREN) ? reading.stackOptions() : StackOptions.NONE;
    Selection selection = Filters.selection(arguments).ofEvents(arguments.values(EVENT));
    Aggregate aggregate =
        reading.load(new AggregateOptions(stacks, selection, Set.of()), Pruning.NONE);
    Annotation.Options options =
        new Annotation.Options(
            aggregate.sampledMetrics(),
            new Sources(reading.input(), InputOptions.paths(arguments, SOURCE_DIR)),
            flags);
    Annotation annotation;
    try {
      annotation =
          Annotation.of(
              function,
              Filters.names(arguments, DSOS),
              aggregate.profile(),
              reading.names(aggregate, Demangler.Form.NAME, false),
              options);
    } finally {
      reading.warnOfMissingFiles(); // they may be why the function is not found
    }
    annotation.notes().forEach(console::tell);
    Pager.show(console, out -> annotation.print(out, ReportOptions.hasColour(arguments, console)));
    return 0;
  }

  /** Null for the hottest. */
  private static @Nullable String function(Arguments arguments) {
    List<String> named = new ArrayList<>(arguments.operands());
    named.addAll(arguments.values(SYMBOL));
    if (named.size() > 1 || named.contains("")) {
      throw new Failure("annotate needs the name of one function; `unspool report` lists them");
    }
    return named.isEmpty() ? null : named.getFirst();
  }
}
