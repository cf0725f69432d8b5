package dev.unspool.cli;

import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.profile.Analysis;
import dev.unspool.profile.Names;
import dev.unspool.profile.StackHealth;
import dev.unspool.profile.StackOptions;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.report.Report;
import java.util.List;

final class ReportCommand implements Command {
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
    return Reading.optionsWith(ReportOptions.all());
  }

  @Override
  public String lacking() {
    return "-b --branch-stack -D --dump-raw-trace -H --hierarchy -I --show-info -M"
        + " --disassembler-style -m --modules -p --parent -T --threads -v --verbose -x"
        + " --exclude-other --addr2line --addr2line-style --asm-raw --branch-history"
        + " --demangle-kernel --disable-order --group-sort-idx --gtk --ignore-callees"
        + " --ignore-vmlinux --itrace --latency --mem-mode --mmaps --ns --objdump --parallelism"
        + " --percent-type --prefix --prefix-strip --pretty --raw-trace --samples"
        + " --show-on-off-events --show-ref-call-graph --skip-empty --socket-filter --source"
        + " --stitch-lbr --switch-off --switch-on --tasks --time-quantum --total-cycles --tui"
        + " --unwind-style";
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
    Pager.show(console, out -> report.print(out, names));
    if (!options.layout().isQuiet()) {
      reading.warnOf(health);
    }
    return 0;
  }
}
