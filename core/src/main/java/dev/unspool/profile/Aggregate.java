package dev.unspool.profile;

import dev.unspool.symbol.Symbolizer;
import dev.unspool.symbol.demangle.Demangler;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that reports, graphs, exports and compiler profiles are drawn from, whatever the input was.
 *
 * @param title what the user calls the input
 * @param metrics with or without samples, each at its index
 * @param branches empty unless they were asked for
 * @param health of the stacks as they were before any pruning
 * @param lostSamples those that the recorder could not keep, of any metric and thread
 */
public record Aggregate(
    String title,
    List<Metric> metrics,
    Profile profile,
    BranchCounts branches,
    Symbolizer symbolizer,
    StackHealth health,
    long lostSamples) {
  public FrameTable frames() {
    return profile.frames();
  }

  /** The metrics that have samples. */
  public List<Metric> sampledMetrics() {
    BitSet sampled = new BitSet();
    for (Profile.Labels labels : profile.allLabels()) {
      sampled.set(labels.metric().index());
    }
    List<Metric> found = new ArrayList<>(metrics);
    found.removeIf(metric -> !sampled.get(metric.index()));
    return found;
  }

  /** {@code form} is null for names as the binaries spell them. */
  public Names names(Demangler.@Nullable Form form, boolean withInlines) {
    return new Names(frames(), symbolizer, form, withInlines);
  }

  public Aggregate with(BranchCounts others) {
    return new Aggregate(title, metrics, profile, others, symbolizer, health, lostSamples);
  }

  public Aggregate with(Profile other) {
    return new Aggregate(title, metrics, other, branches, symbolizer, health, lostSamples);
  }
}
