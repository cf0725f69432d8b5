package dev.unspool.cli.recording;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.record.capture.Target;
import dev.unspool.record.event.BranchFilter;
import dev.unspool.record.event.Branches;
import java.util.List;

/** The options that ask a recorder for branch stacks. */
final class RecordBranchOptions {
  private static final Option ANY =
      Option.flag('b', "branch-any", "record the last taken branches");
  private static final Option FILTER =
      Option.valued('j', "branch-filter", "LIST", "only some of them, as in any_call,any_ret,u");
  private static final Option SOFTWARE =
      Option.flag(LONG_ONLY, "software-branches", "find them by stepping, without the hardware");
  static final List<Option> ALL = List.of(ANY, FILTER, SOFTWARE);
  private static final double USUAL_OVERHEAD = 0.1;

  private RecordBranchOptions() {}

  /** {@code events} are the lists that the user has given. */
  static Branches branches(Arguments arguments, Target target, List<String> events) {
    String named = arguments.value(FILTER);
    if (named != null && arguments.has(ANY)) {
      throw new Failure("-b and -j exclude each other; -b is -j any");
    }
    long filter =
        named != null ? BranchFilter.parse(named) : arguments.has(ANY) ? BranchFilter.ANY : 0;
    if (!arguments.has(SOFTWARE)) {

      return new Branches(filter, 0);
    } else if (target instanceof Target.Cpus) {
      throw new Failure(SOFTWARE + " follows a command, -p, -t or -u, but not -a, -C or -G");
    }
    boolean isImplied = filter == 0 && !String.join(",", events).contains("branch_type=");
    return new Branches(
        isImplied ? BranchFilter.ANY : filter, StopOptions.overhead(arguments, USUAL_OVERHEAD));
  }
}
