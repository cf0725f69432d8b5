package dev.unspool.cli.recording;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.record.Stopping;
import dev.unspool.record.Stopping.When;
import java.math.BigDecimal;
import java.util.List;

/** The options that say when threads are stopped for samples, and what that may cost. */
final class StopOptions {
  private static final Option SAMPLER =
      Option.valued(
          LONG_ONLY,
          "sampler",
          "KIND",
          "events, or stops; by default stops stand in where events cannot serve");
  private static final Option OVERHEAD =
      Option.valued(
          LONG_ONLY,
          "overhead",
          "PERCENT",
          "how much stops may slow the program (5; with stepping 10)");
  static final List<Option> ALL = List.of(SAMPLER, OVERHEAD);
  private static final double LEAST_PERCENT = 0.01;
  private static final double MOST_PERCENT = 10_000;

  private StopOptions() {}

  static Stopping stopping(Arguments arguments) {
    String kind = arguments.value(SAMPLER, "auto");
    When when =
        switch (kind) {
          case "auto" -> When.NEEDED;
          case "stops" -> When.ALWAYS;
          case "events" -> When.NEVER;
          default -> throw new Failure(SAMPLER + " " + kind + ": give events, stops or auto");
        };
    return new Stopping(when, overhead(arguments, Stopping.USUAL.overhead()));
  }

  /** As a share. */
  static double overhead(Arguments arguments, double usual) {
    String given = arguments.value(OVERHEAD);
    if (given == null) {
      return usual;
    }
    try {
      double percent =
          new BigDecimal(given.endsWith("%") ? given.substring(0, given.length() - 1) : given)
              .doubleValue();
      if (percent >= LEAST_PERCENT && percent <= MOST_PERCENT) {
        return percent / 100;
      }
    } catch (NumberFormatException _) {
      // refused below
    }
    throw new Failure(OVERHEAD + " " + given + ": give a percentage from 0.01 to 10000");
  }
}
