package dev.unspool.cli.command;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.analysis.EventMetrics;
import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.Filters;
import dev.unspool.cli.terminal.Console;
import dev.unspool.input.Input;
import dev.unspool.input.Recorded;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.SampleType;
import dev.unspool.view.report.ColumnChoice;
import dev.unspool.view.report.Mode;
import java.util.ArrayList;
import java.util.List;

/** Whether a report is about samples or about branches. */
final class ReportMode {
  static final Option BRANCHES =
      Option.flag(
          'b', "branch-stack", "count branches (on for `record -b` files; --no-branch-stack)");
  static final Option HISTORY =
      Option.flag(LONG_ONLY, "branch-history", "graphs of the branches that led to the samples");

  private ReportMode() {}

  /** As far as the command line tells. */
  static Mode asked(Arguments arguments) {
    boolean hasKeys =
        ColumnChoice.namesBranches(
            arguments.value(ReportOptions.SORT), arguments.value(ReportOptions.FIELDS));
    if (hasKeys && (arguments.has(HISTORY) || !arguments.isOn(BRANCHES, true))) {
      throw new Failure("the keys of a branch, such as symbol_from, need -b and no " + HISTORY);
    }
    Mode mode = hasKeys || arguments.has(BRANCHES) ? Mode.BRANCHES : Mode.SAMPLES;
    mode = arguments.has(HISTORY) ? Mode.BRANCH_HISTORY : mode;
    if (mode != Mode.SAMPLES && isAboutStacks(arguments)) {
      throw new Failure(
          "--focus, --ignore, --hide, --ignore-callees, --collapse-recursion and --show-cuts are"
              + " for call stacks, not for branches");
    }
    return mode;
  }

  /** As in perf, a recording that was made for its branches shows them unasked. */
  static Mode of(Arguments arguments, Input input, Console console) {
    Mode mode = asked(arguments);
    if (mode == Mode.SAMPLES) {
      boolean isOpen = arguments.isOn(BRANCHES, true) && !isAboutStacks(arguments);
      if (!isOpen
          || !(input instanceof Recorded recording)
          || !isOfBranches(arguments, recording)) {
        return mode;
      }
      mode = Mode.BRANCHES;
    }
    List<Event> events = eventsOf(arguments, input.recording());
    List<String> lacking = new ArrayList<>();
    boolean hasAny = false;
    for (Event event : events) {
      boolean has =
          mode == Mode.BRANCHES ? event.has(SampleType.BRANCH_STACK) : event.hasBranchHistory();
      hasAny |= has;
      if (!has && !event.name().startsWith("dummy")) {
        lacking.add(event.name());
      }
    }
    if (!hasAny) {
      throw new Failure(input.title() + " has no branch history for this; record with -b");
    } else if (mode == Mode.BRANCHES && !lacking.isEmpty()) {
      console.tell(
          String.join(", ", lacking) + " recorded no branches; --no-branch-stack shows all events");
    }
    return mode;
  }

  private static boolean isAboutStacks(Arguments arguments) {
    return Filters.pruning(arguments).needsStacks() || arguments.has(ReportOptions.SHOW_CUTS);
  }

  private static boolean isOfBranches(Arguments arguments, Recorded recording) {
    if (recording.analysis().header().feature(Feature.BRANCH_STACK) != null) {
      for (Event event : eventsOf(arguments, recording)) {
        if (event.hasBranchHistory()) {
          return true;
        }
      }
    }
    return false;
  }

  private static List<Event> eventsOf(Arguments arguments, Recorded recording) {
    return EventMetrics.named(recording.analysis().header(), arguments.values(Filters.EVENT));
  }
}
