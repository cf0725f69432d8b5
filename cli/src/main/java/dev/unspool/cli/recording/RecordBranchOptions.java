package dev.unspool.cli.recording;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.record.capture.Target;
import dev.unspool.record.event.BranchFilter;
import dev.unspool.record.event.Branches;
import java.math.BigDecimal;
import java.util.List;

/** The options that ask a recorder for branch stacks. */
final class RecordBranchOptions {
  private static final Option ANY =
      Option.flag('b', "branch-any", "record the last taken branches");
  private static final Option FILTER =
      Option.valued('j', "branch-filter", "LIST", "only some of them, as in any_call,any_ret,u");
  private static final Option SOFTWARE =
      Option.flag(LONG_ONLY, "software-branches", "find them by stepping, without the hardware");
  private static final Option OVERHEAD =
      Option.valued(
          LONG_ONLY, "overhead", "PERCENT", "how much stepping may slow the program (10)");

  static final List<Option> ALL = List.of(ANY, FILTER, SOFTWARE, OVERHEAD);

  private static final double LEAST_PERCENT = 0.01;
  private static final double MOST_PERCENT = 10_000;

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
      if (arguments.has(OVERHEAD)) {
        throw new Failure(OVERHEAD + " needs " + SOFTWARE);
      }
      return new Branches(filter, 0);
    } else if (target instanceof Target.Cpus) {
      throw new Failure(SOFTWARE + " follows a command, -p, -t or -u, but not -a, -C or -G");
    }
    boolean isImplied = filter == 0 && !String.join(",", events).contains("branch_type=");
    return new Branches(
        isImplied ? BranchFilter.ANY : filter, percent(arguments.value(OVERHEAD, "10")) / 100);
  }

  private static double percent(String given) {
    try {
      double percent =
          new BigDecimal(given.endsWith("%") ? given.substring(0, given.length() - 1) : given)
              .doubleValue();
      if (percent >= LEAST_PERCENT && percent <= MOST_PERCENT) {
        return percent;
      }
    } catch (NumberFormatException _) {
      // refused below
    }
    throw new Failure(OVERHEAD + " " + given + ": give a percentage from 0.01 to 10000");
  }
}
