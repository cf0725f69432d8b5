package dev.unspool.cli.command;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.analysis.Analysis;
import dev.unspool.analysis.SelectionFilter;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.Filters;
import dev.unspool.cli.reading.HeaderOptions;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.reading.Reading;
import dev.unspool.cli.reading.ToolOptions;
import dev.unspool.cli.terminal.Console;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.RecordType;
import dev.unspool.pipeline.DebugPrefetcher;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Names;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.script.Clock;
import dev.unspool.view.script.EventSwitch;
import dev.unspool.view.script.Field;
import dev.unspool.view.script.FieldChoice;
import dev.unspool.view.script.FrameSet;
import dev.unspool.view.script.Script;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

final class ScriptCommand implements Command {
  private static final Option FIELDS =
      Option.valued(
          'F',
          "fields",
          "[TYPE:]LIST",
          """
          the fields to print, or changes as in +pid,-period:
          comm pid tid cpu misc tod time period event trace
          addr data_src weight ins_lat phys_addr iregs uregs
          ip sym symoff dso dsoff srcline brstack brstacksym
          brstackoff data_page_size code_page_size,
          end (why the stack ends) and origin (of each frame)\
          """);
  private static final Option HIDE_STACKS =
      Option.flag('G', "hide-call-graph", "print the sampled address without its callers");
  private static final Option NANOSECONDS = Option.flag(LONG_ONLY, "ns", "times in nanoseconds");
  private static final Option RELATIVE_TIME =
      Option.flag(LONG_ONLY, "reltime", "times since the first line");
  private static final Option DELTA_TIME =
      Option.flag(LONG_ONLY, "deltatime", "times since the previous line");
  private static final Option FULL_PATHS =
      Option.flag(LONG_ONLY, "full-source-path", "srcline with the file's folder");
  private static final Option KERNEL_PATH =
      Option.flag(
          LONG_ONLY, "show-kernel-path", "the kernel by the path of its image, if one is read");
  private static final Option LATENCY = Option.flag('L', "Latency", "narrow names and CPUs");
  private static final Option STOP =
      Option.valued(LONG_ONLY, "stop-bt", "LIST", "leave out the callers of these functions");
  private static final Option BINARIES =
      Option.valued(LONG_ONLY, "dsos", "LIST", "only samples in these binaries");
  private static final Option FUNCTIONS =
      Option.valued('S', "symbols", "LIST", "only samples in these functions");
  private static final Option SWITCH_ON =
      Option.valued(LONG_ONLY, "switch-on", "EVENT", "only samples after one of this event");
  private static final Option SWITCH_OFF =
      Option.valued(LONG_ONLY, "switch-off", "EVENT", "no samples after one of this event");
  private static final Option SHOW_SWITCHES =
      Option.flag(LONG_ONLY, "show-on-off-events", "print the samples of those two events too");

  /** An option that prints records other than samples. */
  private record Shown(Option option, List<Integer> types) {
    Shown(String kind, String what, Integer... types) {
      this(Option.flag(LONG_ONLY, "show-" + kind + "-events", "print " + what), List.of(types));
    }
  }

  private static final List<Shown> SHOWN =
      List.of(
          new Shown(
              "task",
              "forks, new names and exits",
              RecordType.COMM,
              RecordType.FORK,
              RecordType.EXIT),
          new Shown("mmap", "mappings", RecordType.MMAP, RecordType.MMAP2),
          new Shown("switch", "context switches", RecordType.SWITCH, RecordType.SWITCH_CPU_WIDE),
          new Shown("lost", "losses", RecordType.LOST),
          new Shown("round", "the ends of the recorder's rounds", RecordType.FINISHED_ROUND),
          new Shown("namespace", "the namespaces of threads", RecordType.NAMESPACES),
          new Shown("cgroup", "control groups", RecordType.CGROUP),
          new Shown("bpf", "loads of BPF programs", RecordType.KSYMBOL, RecordType.BPF_EVENT),
          new Shown(
              "text-poke",
              "changes of the kernel's code",
              RecordType.KSYMBOL,
              RecordType.TEXT_POKE));

  @Override
  public List<Option> options() {
    List<Option> options =
        new ArrayList<>(
            InputOptions.optionsWith(
                FIELDS,
                HIDE_STACKS,
                NANOSECONDS,
                RELATIVE_TIME,
                DELTA_TIME,
                FULL_PATHS,
                LATENCY,
                STOP,
                Filters.COMMS,
                Filters.PID,
                Filters.TID,
                Filters.CPU,
                Filters.TIME,
                BINARIES,
                FUNCTIONS,
                SWITCH_ON,
                SWITCH_OFF,
                SHOW_SWITCHES));
    options.add(KERNEL_PATH);
    options.addAll(HeaderOptions.ALL);
    options.addAll(ToolOptions.forScript());
    for (Shown shown : SHOWN) {
      options.add(shown.option());
    }
    return options;
  }

  @Override
  public String lacking() {
    return PerfOptions.lacking(PerfOptions.SCRIPT, options());
  }

  @Override
  public String examples() {
    return """
    unspool script | stackcollapse-perf.pl
    unspool script -F tid,time,ip,sym,end
    """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    Set<Script.Flag> flags =
        arguments.switchedOn(
            Map.of(
                FULL_PATHS,
                Script.Flag.FULL_PATHS,
                LATENCY,
                Script.Flag.COMPACT,
                KERNEL_PATH,
                Script.Flag.KERNEL_PATH));
    if (!arguments.has(HIDE_STACKS)) {
      flags.add(Script.Flag.STACKS);
    }
    Script.Style style =
        new Script.Style(
            new FieldChoice(arguments.values(FIELDS)),
            clock(arguments),
            flags,
            Filters.names(arguments, STOP));
    Reading reading = Reading.ofRecording(arguments, console);
    Header header = reading.analysis().header();
    if (HeaderOptions.printIsAll(arguments, reading.input(), console)) {
      return 0;
    }
    Names names = reading.names(Demangler.Form.NAME);
    Script script = new Script(console.out(), header, names, style, others(arguments));
    SampleFilter filter = filter(arguments, header, names);
    StackOptions stacks = reading.stackOptions();
    SampleSink sink = withPrefetcher(script, names, reading.analysis());
    var _ =
        reading.run(script.needsStacks() ? stacks : stacks.withoutCallers(), filter, sink, true);
    if (script.needsFiles()) {
      reading.warnOfMissingFiles();
    }
    return 0;
  }

  private static SampleSink withPrefetcher(Script script, Names names, Analysis analysis) {
    boolean withLines = script.stacksShow(Field.SRCLINE);
    return withLines || (names.hasInlines() && script.stacksShow(Field.SYM))
        ? script.and(new DebugPrefetcher(analysis.symbolizer(), analysis.binaries(), withLines))
        : script;
  }

  private static Script.Others others(Arguments arguments) {
    BitSet types = new BitSet();
    for (Shown shown : SHOWN) {
      if (arguments.has(shown.option())) {
        shown.types().forEach(types::set);
      }
    }
    return new Script.Others(types, Filters.numbers(arguments, Filters.CPU));
  }

  private static SampleFilter filter(Arguments arguments, Header header, Names names) {
    SampleFilter filter = SelectionFilter.of(Filters.selection(arguments), header);
    if (arguments.has(BINARIES)) {
      filter = filter.and(FrameSet.inBinaries(names, Filters.names(arguments, BINARIES)));
    }
    if (arguments.has(FUNCTIONS)) {
      filter = filter.and(FrameSet.inFunctions(names, Filters.names(arguments, FUNCTIONS)));
    }
    if (arguments.has(SWITCH_ON) || arguments.has(SWITCH_OFF)) {
      filter =
          filter.and(
              new EventSwitch(
                  header.events(),
                  arguments.value(SWITCH_ON),
                  arguments.value(SWITCH_OFF),
                  arguments.has(SHOW_SWITCHES)));
    }
    return filter;
  }

  private static Clock clock(Arguments arguments) {
    Clock.Zero zero = arguments.has(RELATIVE_TIME) ? Clock.Zero.FIRST_LINE : Clock.Zero.BOOT;
    return new Clock(
        arguments.has(NANOSECONDS), arguments.has(DELTA_TIME) ? Clock.Zero.PREVIOUS_LINE : zero);
  }
}
