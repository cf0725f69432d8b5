package dev.unspool.cli.command;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.analysis.Labeller;
import dev.unspool.analysis.SampleLabels;
import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.options.Quantity;
import dev.unspool.input.Input;
import dev.unspool.input.Recorded;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.trace.Tracepoint;
import dev.unspool.view.report.ColumnChoice;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The options for the keys {@code time} and {@code trace}, and for the fields of tracepoints. */
final class LabelOptions {
  private static final Option QUANTUM =
      Option.valued(
          LONG_ONLY,
          "time-quantum",
          "TIME",
          "the steps of the key time, in s, ms, us or ns (100ms)");
  private static final Option NANOSECONDS = Option.flag(LONG_ONLY, "ns", "that key in nanoseconds");
  private static final Option RAW =
      Option.flag(LONG_ONLY, "raw-trace", "fields of tracepoints by their types alone");

  static final List<Option> ALL = List.of(QUANTUM, NANOSECONDS, RAW);

  private LabelOptions() {}

  /** The labels that these columns need. Fails if the input cannot give them. */
  static Labeller labels(Arguments arguments, ColumnChoice columns, Input input) {
    long quantum = Quantity.nanos(QUANTUM, arguments.value(QUANTUM, "100ms"));
    List<String> labels = new ArrayList<>(columns.labels());
    boolean hasSwitches =
        input instanceof Recorded recorded && recorded.analysis().header().events().haveSwitches();
    if (!hasSwitches
        && (labels.contains(SampleLabels.PARALLELISM)
            || arguments.has(ReportOptions.LATENCY)
            || arguments.has(ReportOptions.PARALLELISM))) {
      throw new Failure(
          input.title()
              + " has no context switches, which latency and parallelism need; record with"
              + " --latency");
    } else if (hasSwitches && !labels.contains(SampleLabels.PARALLELISM)) {
      labels.add(SampleLabels.PARALLELISM);
    }
    if (labels.isEmpty()) {
      return Labeller.NONE;
    }
    columns.requireFields(
        input instanceof Recorded recorded
            ? tracepointsOf(recorded.analysis().header())
            : List.of());
    Set<SampleLabels.Flag> flags =
        arguments.switchedOn(
            Map.of(NANOSECONDS, SampleLabels.Flag.NANOSECONDS, RAW, SampleLabels.Flag.RAW));
    return new SampleLabels(input.recording().analysis(), labels, quantum, flags);
  }

  private static List<Tracepoint> tracepointsOf(Header header) {
    return header.events().all().stream()
        .map(header::tracepointOf)
        .filter(Objects::nonNull)
        .toList();
  }
}
