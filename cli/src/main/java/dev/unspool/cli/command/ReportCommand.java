package dev.unspool.cli.command;

import dev.unspool.analysis.BranchLog;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.Filters;
import dev.unspool.cli.reading.HeaderOptions;
import dev.unspool.cli.reading.InputOptions;
import dev.unspool.cli.reading.Reading;
import dev.unspool.cli.terminal.Console;
import dev.unspool.cli.terminal.Pager;
import dev.unspool.input.AggregateOptions;
import dev.unspool.input.Recorded;
import dev.unspool.perfdata.EventGroup;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Aggregate;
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
    List<Option> options = new ArrayList<>(Reading.optionsWith(ReportOptions.all()));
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
    Reading reading = new Reading(arguments, console);
    if (HeaderOptions.printIsAll(arguments, reading.input(), console)) {
      return 0;
    } else if (arguments.has(STATS)) {
      new RecordCounts(reading.input().recording().analysis().data()).print(console.out());
      reading.warnOfDamage();
      return 0;
    }
    Mode mode = ReportMode.of(arguments, reading.input(), console);
    Report.Options options = ReportOptions.of(arguments, mode, console);
    StackOptions stacks = InputOptions.stackOptions(arguments);
    // As in perf, the report itself chooses events, threads and binaries: see --percentage.
    Pruning pruning = Filters.pruning(arguments).inAnyBinary();
    boolean needsStacks = options.needsStacks() || pruning.needsStacks();
    AggregateOptions request =
        new AggregateOptions(
            needsStacks ? stacks : stacks.withoutCallers(),
            Filters.selection(arguments).ofAllThreads(),
            Set.of(AggregateOptions.Extra.CORE_TYPES));
    Aggregate aggregate;
    BranchLog log;
    if (mode == Mode.SAMPLES) {
      aggregate = reading.load(request, pruning);
      log = new BranchLog(aggregate.frames());
    } else {
      log = new BranchLog(reading.input().recording().analysis().frames());
      aggregate = reading.load(request, log);
    }
    if (aggregate.profile().rowCount() == 0 && !options.has(Report.Flag.QUIET)) {
      console.tell("there are no samples to report");
    }
    Names names = reading.names(aggregate, Demangler.Form.NAME, options.needsStacks());
    names.nameAhead();
    List<EventGroup> groups =
        reading.input() instanceof Recorded recorded
            ? EventGroup.read(recorded.analysis().header())
            : List.of();
    Pager.show(console, out -> new Report(aggregate, groups, log, options).print(out, names));
    if (!options.has(Report.Flag.QUIET)) {
      reading.warn(aggregate);
    }
    return 0;
  }
}
