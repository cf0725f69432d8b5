package dev.unspool.cli.command;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.base.TreePath;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.BorrowedOptions;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.options.Quantity;
import dev.unspool.cli.reading.Filters;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.recording.RecordOptions;
import dev.unspool.cli.terminal.Console;
import dev.unspool.linux.Signals;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.annotate.Sources;
import dev.unspool.view.browser.Browser;
import dev.unspool.view.report.Mode;
import dev.unspool.view.report.Report;
import dev.unspool.view.top.LiveSamples;
import dev.unspool.view.top.TopText;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

final class TopCommand implements Command {
  private static final int USUAL_ENTRIES = 18;

  private static final Option DELAY =
      Option.valued('d', "delay", "TIME", "between two pictures, as in 5 or 500ms (2 seconds)");
  private static final Option ZERO =
      Option.flag('z', "zero", "start each picture from nothing; old samples do not fade");
  private static final Option ENTRIES =
      Option.valued(
          'E', "entries", "N", "the lines of a table with --stdio (" + USUAL_ENTRIES + ")");
  private static final Option GRAPHS =
      Option.flag('g', "", "as --children; with --stdio, print call graphs too");
  private static final Option CHILDREN =
      Option.flag(LONG_ONLY, "children", "count samples for callers too");
  private static final Option HIDE_KERNEL =
      Option.flag('K', "hide_kernel_symbols", "sample only user code");
  private static final Option HIDE_USER =
      Option.flag('U', "hide_user_symbols", "sample only the kernel's code");
  private static final Option OUTPUT =
      Option.valued('o', "output", "NAME", "what the key s saves to, before its time (top.data)");

  private static final BorrowedOptions RECORD =
      new BorrowedOptions(
          RecordOptions.all(),
          "e,event filter F,freq c,count call-graph no-join off-cpu p,pid t,tid u,uid a,all-cpus C,cpu G,cgroup i,no-inherit"
              + " m,mmap-pages no-jvm-map no-buildid-cache proc-map-timeout num-thread-synthesize r,realtime no-bpf-event namespaces");
  private static final BorrowedOptions REPORT =
      new BorrowedOptions(
          new ReportCommand().options(),
          "s,sort fields n,show-nr-samples show-total-period H,hierarchy group comms dsos symbols percent-limit percentage"
              + " focus ignore hide ignore-callees w,column-widths stdio tui stdio-color force inline demangle k,vmlinux kallsyms debug-dir source-dir"
              + " addr2line objdump demangle-kernel v,verbose");

  @Override
  public List<Option> options() {
    List<Option> options =
        new ArrayList<>(
            List.of(DELAY, ZERO, ENTRIES, GRAPHS, CHILDREN, HIDE_KERNEL, HIDE_USER, OUTPUT));
    options.addAll(RECORD.options());
    options.addAll(REPORT.options());
    return options;
  }

  @Override
  public String lacking() {
    return PerfOptions.lacking(PerfOptions.TOP, options());
  }

  @Override
  public String examples() {
    return """
    unspool top                    the whole machine
    unspool top -g -p 4242         one process, each function with all that it calls
    unspool top --stdio -d 5 -s comm,dso
    """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    Arguments reporting = reporting(arguments);
    Report.Options options = ReportOptions.of(reporting, Mode.SAMPLES, console);
    options.columns().requireFields(List.of());
    if (!options.columns().labels().isEmpty() || ReportMode.asked(reporting) != Mode.SAMPLES) {
      throw new Failure("top sorts by threads and code; for other keys, record and then report");
    }
    boolean browses = ReportOptions.opensBrowser(reporting, options, console);
    if (browses) {
      Browser.prepare();
    }
    int entries = (int) arguments.number(ENTRIES, 1, Integer.MAX_VALUE, USUAL_ENTRIES);
    LiveSamples live =
        new LiveSamples(
            RecordOptions.watching(recording(arguments)), pictures(arguments, reporting, console));
    try (live) {
      if (browses) {
        Browser.show(live.next(), live, options);
      } else {
        print(live, arguments.has(GRAPHS) ? options : options.withoutGraphs(), entries, console);
      }
    }
    live.notes().forEach(console::tell);
    return 0;
  }

  private static void print(
      LiveSamples live, Report.Options options, int entries, Console console) {
    try (Signals signals = new Signals()) {
      signals.onStop(live::stop);
      TopText.show(live, options, entries, console.out());
    }
  }

  private static LiveSamples.Options pictures(
      Arguments arguments, Arguments reporting, Console console) {
    return new LiveSamples.Options(
        Quantity.millis(DELAY, arguments.value(DELAY, "2")),
        arguments.has(ZERO),
        Filters.pruning(reporting).inAnyBinary(),
        aggregate ->
            aggregate.names(
                InputOptions.form(reporting, Demangler.Form.NAME),
                InputOptions.showsInlines(reporting)),
        new Sources(TreePath.ROOT, InputOptions.paths(reporting, AnnotateCommand.SOURCE_DIR)),
        InputOptions.places(reporting, console));
  }

  private static Arguments reporting(Arguments arguments) {
    boolean countsChildren = arguments.isOn(CHILDREN, arguments.has(GRAPHS));
    return REPORT.translate(arguments, List.of(REPORT.use("children", "", countsChildren)));
  }

  private static Arguments recording(Arguments arguments) {
    boolean hasTarget =
        arguments.uses().stream()
            .anyMatch(use -> Set.of("pid", "tid", "uid").contains(use.option().name()));
    return RECORD.translate(
        arguments,
        List.of(
            RECORD.use("all-cpus", "", !hasTarget),
            RECORD.use("all-user", "", arguments.has(HIDE_KERNEL)),
            RECORD.use("all-kernel", "", arguments.has(HIDE_USER)),
            RECORD.use("sample-cpu", "", true),
            RECORD.use("output", arguments.value(OUTPUT, "top.data"), true)));
  }
}
