package dev.unspool.cli;

import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.profile.Analysis;
import dev.unspool.profile.Names;
import dev.unspool.profile.StackHealth;
import dev.unspool.profile.StackOptions;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.header.RecordCounts;
import dev.unspool.view.report.Report;
import java.util.ArrayList;
import java.util.List;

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
        """;
  }

  @Override
  public int run(Arguments arguments, Console console) {
    Report.Options options = ReportOptions.of(arguments, console);
    Reading reading = new Reading(arguments, console);
    Analysis analysis = reading.analysis();
    if (HeaderOptions.printIsAll(arguments, analysis.header(), console)) {
      return 0;
    } else if (arguments.has(STATS)) {
      new RecordCounts(analysis.data()).print(console.out());
      reading.warnOfDamage();
      return 0;
    }
    Report report = new Report(analysis.header(), analysis.frames(), options);
    StackOptions stacks = reading.stackOptions();
    StackHealth health = new StackHealth(analysis.frames());
    reading.run(
        options.needsStacks() ? stacks : StackOptions.NONE,
        Filters.ofCpuAndTime(arguments, analysis.header()),
        report.and(health),
        false);
    if (report.profile().rowCount() == 0 && !options.layout().isQuiet()) {
      console.tell("there are no samples to report");
    }
    Names names = reading.names(Demangler.Form.NAME, options.needsStacks());
    names.nameAhead();
    Pager.show(console, out -> report.print(out, names));
    if (!options.layout().isQuiet()) {
      reading.warnOfMissingFiles();
      reading.warnOf(health);
    }
    return 0;
  }
}
