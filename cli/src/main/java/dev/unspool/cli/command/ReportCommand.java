package dev.unspool.cli.command;

import dev.unspool.analysis.BranchLog;
import dev.unspool.analysis.SampleLabels;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.Filters;
import dev.unspool.cli.reading.HeaderOptions;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.reading.Reading;
import dev.unspool.cli.reading.ToolOptions;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Pager;
import dev.unspool.input.AggregateOptions;
import dev.unspool.input.Input;
import dev.unspool.input.Recorded;
import dev.unspool.perfdata.EventGroup;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Names;
import dev.unspool.profile.Pruning;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.Output;
import dev.unspool.view.annotate.Sources;
import dev.unspool.view.browser.BrowsedProfile;
import dev.unspool.view.browser.Browser;
import dev.unspool.view.header.RecordCounts;
import dev.unspool.view.header.TaskTree;
import dev.unspool.view.report.Mode;
import dev.unspool.view.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

final class ReportCommand implements Command {
  private static final Option STATS =
      Option.flag(Option.LONG_ONLY, "stats", "only count the records of each kind");
  private static final Option TASKS =
      Option.flag(Option.LONG_ONLY, "tasks", "only list the threads, each under its parent");
  private static final Option MAPPINGS =
      Option.flag(Option.LONG_ONLY, "mmaps", "the same with their mappings");

  @Override
  public String operands() {
    return "[PART-OF-A-SYMBOL]";
  }

  @Override
  public boolean allowsLateOptions() {
    return true;
  }

  @Override
  public List<Option> options() {
    List<Option> options = new ArrayList<>(Reading.optionsWith(ReportOptions.all()));
    options.addAll(HeaderOptions.ALL);
    options.addAll(LabelOptions.ALL);
    options.addAll(List.of(STATS, TASKS, MAPPINGS, AnnotateCommand.SOURCE_DIR));
    options.addAll(ToolOptions.forReport());
    return options;
  }

  @Override
  public String lacking() {
    return PerfOptions.lacking(PerfOptions.REPORT, options());
  }

  @Override
  public String examples() {
    return """
    unspool report --no-children                  the hottest functions, with their callers
    unspool report -g none --percent-limit 1      each function with all that it calls
    unspool report --no-children -g none -s srcline
    unspool report --no-children -s comm -g folded,0,caller,count
    unspool report -b -s srcline_from,mispredict  which branches were mispredicted
    """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    var _ = ReportOptions.of(arguments, ReportMode.asked(arguments), console); // faults first
    Reading reading = new Reading(arguments, console);
    if (HeaderOptions.printIsAll(arguments, reading.input(), console)) {
      return 0;
    } else if (arguments.has(STATS)) {
      new RecordCounts(reading.input().recording().analysis().data()).print(console.out());
      reading.warnOfDamage();
      return 0;
    } else if (arguments.has(TASKS) || arguments.has(MAPPINGS)) {
      TaskTree tasks = new TaskTree();
      var _ = reading.run(StackOptions.NONE, _ -> true, tasks, false);
      Pager.show(console, out -> tasks.print(out, arguments.has(MAPPINGS)));
      return 0;
    }
    report(arguments, reading, console);
    return 0;
  }

  private static void report(Arguments arguments, Reading reading, Console console) {
    Mode mode = ReportMode.of(arguments, reading.input(), console);
    Report.Options options = ReportOptions.of(arguments, mode, console);
    StackOptions stacks = InputOptions.stackOptions(arguments);
    // As in perf, the report itself chooses events, threads and binaries: see --percentage.
    Pruning pruning = Filters.pruning(arguments).inAnyBinary();
    boolean browses = ReportOptions.opensBrowser(arguments, options, console);
    if (browses) {
      Browser.prepare();
    }
    boolean showsStacks = options.needsStacks() || (browses && mode == Mode.SAMPLES);
    boolean needsStacks =
        showsStacks
            || pruning.needsStacks()
            || options.columns().labels().contains(SampleLabels.WAKER_STACK);
    AggregateOptions request =
        new AggregateOptions(
            needsStacks ? stacks : stacks.withoutCallers(),
            Filters.selection(arguments).ofAllThreads(),
            Set.of(AggregateOptions.Extra.CORE_TYPES),
            LabelOptions.labels(arguments, options.columns(), reading.input()));
    Aggregate aggregate;
    BranchLog log;
    if (mode == Mode.SAMPLES) {
      aggregate = reading.load(request, pruning);
      log = new BranchLog(aggregate.frames());
    } else {
      log = new BranchLog(reading.input().recording().analysis().frames(), request.labels());
      aggregate = reading.load(request, log);
    }
    if (aggregate.profile().rowCount() == 0 && !options.has(Report.Flag.QUIET)) {
      console.tell("there are no samples to report");
    }
    boolean needsInlines = showsStacks || Functions.countsAnyInlinedAsCalled(aggregate.frames());
    Names names = reading.names(aggregate, Demangler.Form.NAME, needsInlines);
    names.nameAhead();
    List<EventGroup> groups =
        reading.input() instanceof Recorded recorded
            ? EventGroup.read(recorded.analysis().header())
            : List.of();
    if (browses && aggregate.profile().rowCount() > 0) {
      Input input = reading.input();
      Sources sources =
          new Sources(input, InputOptions.paths(arguments, AnnotateCommand.SOURCE_DIR));
      Consumer<Output> header = out -> HeaderOptions.print(arguments, input, out);
      Browser.show(
          new BrowsedProfile(aggregate, names, groups, log, sources, reading::notes, header),
          null,
          options);
    } else {
      Pager.show(console, out -> new Report(aggregate, groups, log, options).print(out, names));
    }
    if (!options.has(Report.Flag.QUIET)) {
      reading.warn(aggregate);
    }
  }
}
