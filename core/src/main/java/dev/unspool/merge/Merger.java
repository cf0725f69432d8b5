package dev.unspool.merge;

import static dev.unspool.profile.AggregateBuilder.NONE;

import dev.unspool.base.Failure;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.process.Task;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Paths;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.profile.Weight;
import dev.unspool.symbol.Symbolizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Adds up aggregates. It keeps nothing of one but what is new in it. */
public final class Merger {
  /** What is kept of a frame. */
  public enum Keeping {
    /** Its build id and address, which are its whole identity on any machine, and all its names. */
    FLEET_NAMES,
    /** The same without the names that could be looked up later too. */
    FLEET_ADDRESSES,
    /** Its names as they are in the one profile that is added. */
    OWN_NAMES,
    /** The same without inlined functions. */
    OWN_PHYSICAL_NAMES;

    boolean spansMachines() {
      return this == FLEET_NAMES || this == FLEET_ADDRESSES;
    }

    boolean withNames() {
      return this != FLEET_ADDRESSES;
    }

    boolean withInlines() {
      return this != OWN_PHYSICAL_NAMES;
    }
  }

  private final Symbolizer symbolizer;
  private final MergedLocations locations;
  private final Map<String, Weight> totals = new HashMap<>();

  /**
   * All inputs so far. A later one may know better names for a frame, so here a frame has none, and
   * its address is the number of its {@link MergedLocation}.
   */
  private final AggregateBuilder sums;

  /** Files are looked for where {@code symbolizer} would look. */
  public Merger(Keeping keeping, Symbolizer symbolizer) {
    this.symbolizer = symbolizer;
    locations = new MergedLocations(keeping, symbolizer.blank());
    sums = new AggregateBuilder("", symbolizer);
  }

  /** Keeps the names of hosts and threads, and forgets their ids. */
  public void add(Aggregate input) {
    add(input, task -> new Task(0, NONE, NONE, task.comm(), task.host()));
  }

  /** {@code kept} gives what is to be kept of a thread. */
  public void add(Aggregate input, UnaryOperator<Task> kept) {
    String excess = excessOf(input);
    if (excess != null) {
      throw new Failure(excess);
    }
    Profile profile = input.profile();
    Profile sum = sums.profile();
    MergedLocations.OfInput found = locations.new OfInput(input);
    Binary nowhere = sum.frames().binaries().get(Binaries.UNKNOWN);
    IntUnaryOperator frameOf =
        frame -> sums.frame(nowhere, found.of(frame).number, input.frames().origin(frame));
    Paths paths = new Paths(profile, (path, frame) -> sums.push(path, frameOf.applyAsInt(frame)));
    int[] labels = profile.allLabels().stream().mapToInt(these -> labelsOf(these, kept)).toArray();
    for (int row = 0; row < profile.rowCount(); row++) {
      sum.add(
          labels[profile.labelsNumber(row)],
          frameOf.applyAsInt(profile.leaf(row)),
          paths.ofStack(StackTree.EMPTY, profile.stack(row)),
          profile.samples(row),
          profile.period(row));
    }
    for (Metric metric : input.sampledMetrics()) {
      Weight weight = profile.weightOf(metric);
      totalOf(metric).add(weight.samples(), weight.period(), 0);
    }
    sums.branches()
        .addAll(input.branches(), metric -> sumOf(input.metrics().get(metric)).index(), frameOf);
    sums.lost(input.lostSamples());
  }

  /** Says which total this input would take past its limit, if any. */
  public @Nullable String excessOf(Aggregate input) {
    Profile profile = input.profile();
    Map<String, Weight> trials = new HashMap<>();
    List<Weight> ofLabels = new ArrayList<>();
    for (Profile.Labels labels : profile.allLabels()) {
      ofLabels.add(
          trials.computeIfAbsent(keyOf(labels.metric()), _ -> totalOf(labels.metric()).copy()));
    }
    for (int row = 0; row < profile.rowCount(); row++) {
      Weight trial = ofLabels.get(profile.labelsNumber(row));
      trial.add(profile.samples(row), profile.period(row), 0);
      if ((profile.period(row) | trial.period() | trial.samples()) < 0) {
        return "the total of "
            + profile.labels(row).metric().name()
            + " is past the limit of 63 bits";
      }
    }
    return null;
  }

  /** Of the files that it has read itself, and not through an input. */
  public List<String> debugWarnings() {
    return locations.ownSymbolizer.debugWarnings();
  }

  /** Its events, frames and rows are in an order that follows from their content alone. */
  public Aggregate result(String title) {
    AggregateBuilder builder = new AggregateBuilder(title, symbolizer.blank());
    new CanonicalOrder(locations.all(), sums.build(), builder).fill();
    return builder.build();
  }

  private int labelsOf(Profile.Labels labels, UnaryOperator<Task> kept) {
    Task task = kept.apply(labels.task());
    return sums.profile()
        .numberOf(
            sumOf(labels.metric()),
            sums.task(task.pid(), task.tid(), task.comm(), task.host()),
            NONE,
            labels.end(),
            labels.unwound(),
            Map.of());
  }

  private Metric sumOf(Metric metric) {
    return sums.metric(metric.name(), metric.unit());
  }

  private Weight totalOf(Metric metric) {
    return totals.computeIfAbsent(keyOf(metric), _ -> new Weight());
  }

  private static String keyOf(Metric metric) {
    return metric.unit() + " " + metric.name();
  }
}
