package dev.unspool.cli.command;

import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.Filters;
import dev.unspool.cli.reading.HeaderOptions;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.reading.Loading;
import dev.unspool.cli.reading.Warnings;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Pager;
import dev.unspool.input.AggregateOptions;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.BranchLog;
import dev.unspool.profile.Names;
import dev.unspool.profile.Pruning;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.header.RecordCounts;
import dev.unspool.view.report.Mode;
import dev.unspool.view.report.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

final class ReportCommand implements Command {
  private static final Option STATS =
      Option.flag(Option.LONG_ONLY, "stats", "only count the records of each kind");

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
    List<Option> options = new ArrayList<>(Loading.optionsWith(ReportOptions.all()));
    options.addAll(HeaderOptions.ALL);
    options.add(STATS);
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
    Loading loading = new Loading(arguments, console);
    if (HeaderOptions.printIsAll(arguments, loading.input(), console)) {
      return 0;
    } else if (arguments.has(STATS)) {
      new RecordCounts(loading.input().recording().analysis().data()).print(console.out());
      new Warnings(arguments, console, loading.input()).ofDamage();
      return 0;
    }
    Mode mode = ReportMode.of(arguments, loading.input(), console);
    Report.Options options = ReportOptions.of(arguments, mode, console);
    StackOptions stacks = InputOptions.stackOptions(arguments);
    // As in perf, the report itself chooses events, threads and binaries: see --percentage.
    Pruning pruning = Filters.pruning(arguments).inAnyBinary();
    boolean needsStacks = options.needsStacks() || pruning.needsStacks();
    AggregateOptions request =
        new AggregateOptions(
            needsStacks ? stacks : stacks.withoutCallers(),
            Filters.selection(arguments).ofAllThreads(),
            Set.of());
    Aggregate aggregate;
    BranchLog log;
    if (mode == Mode.SAMPLES) {
      aggregate = loading.load(request, pruning);
      log = new BranchLog(aggregate.frames());
    } else {
      log = new BranchLog(loading.input().recording().analysis().frames());
      aggregate = loading.load(request, log);
    }
    if (aggregate.profile().rowCount() == 0 && !options.layout().isQuiet()) {
      console.tell("there are no samples to report");
    }
    Names names = loading.names(aggregate, Demangler.Form.NAME, options.needsStacks());
    names.nameAhead();
    Pager.show(console, out -> new Report(aggregate, log, options).print(out, names));
    if (!options.layout().isQuiet()) {
      loading.warn(aggregate);
    }
    return 0;
  }
}
