package dev.unspool.merge;

import com.carrotsearch.hppc.sorting.IndirectSort;
import dev.unspool.elf.Binary;
import dev.unspool.process.Task;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.Origin;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntBinaryOperator;

/** Hands the sums to a builder in the one order that their content allows. */
final class CanonicalOrder {
  private static final Comparator<Profile.Labels> LABELS =
      Comparator.comparing((Profile.Labels labels) -> labels.task().host())
          .thenComparing(labels -> labels.task().comm())
          .thenComparingInt(labels -> labels.task().pid())
          .thenComparingInt(labels -> labels.task().tid())
          .thenComparing(Profile.Labels::end)
          .thenComparing(Profile.Labels::unwound);

  private final List<MergedLocation> locations;
  private final Aggregate sums;
  private final Profile profile;
  private final AggregateBuilder builder;

  // By the sums' numbers. The builder numbers in the order of its calls, so its numbers are ranks.
  private final Metric[] metrics;
  private final int[] frames;
  private final int[] stacks;

  CanonicalOrder(List<MergedLocation> locations, Aggregate sums, AggregateBuilder builder) {
    this.locations = locations;
    this.sums = sums;
    this.builder = builder;
    profile = sums.profile();
    metrics = new Metric[sums.metrics().size()];
    frames = new int[sums.frames().size()];
    stacks = new int[profile.stacks().size()];
  }

  void fill() {
    addMetrics();
    addFrames();
    addStacks();
    addRows();
    addBranches();
    builder.lost(sums.lostSamples());
  }

  private void addMetrics() {
    BitSet withStacks = new BitSet();
    for (int row = 0; row < profile.rowCount(); row++) {
      if (profile.stack(row) != StackTree.EMPTY) {
        withStacks.set(profile.labels(row).metric().index());
      }
    }
    Comparator<Metric> order =
        Comparator.comparingLong((Metric metric) -> -sums.health().of(metric).samples())
            .thenComparing(Metric::name)
            .thenComparing(Metric::unit);
    for (int index : sorted(sums.metrics(), order)) {
      Metric metric = sums.metrics().get(index);
      metrics[index] = builder.metric(metric.name(), metric.unit(), withStacks.get(index));
    }
  }

  private void addFrames() {
    int[] ranks = ranks(sorted(locations, MergedLocation.ORDER));
    FrameTable table = sums.frames();
    IntBinaryOperator order =
        (a, b) ->
            compare(
                ranks[(int) table.address(a)] - ranks[(int) table.address(b)],
                table.origin(a).compareTo(table.origin(b)),
                0);
    for (int frame : sorted(frames.length, order)) {
      MergedLocation location = locations.get((int) table.address(frame));
      Binary binary =
          builder.binary(
              location.code.kind, location.code.name, location.code.buildId, location.code.layout);
      builder.symbolizer().kernel().hasPortableAddresses(binary);
      Origin origin = table.origin(frame);
      // The file that has this path later need not be the one that was recorded.
      boolean isLost = location.code.kind == Binary.Kind.FILE && location.code.buildId == null;
      frames[frame] =
          location.levels.isEmpty() && location.address != 0 && !isLost
              ? builder.frame(binary, location.address, origin)
              : builder.frame(binary, location.address, origin, location.levels);
    }
  }

  /** Depth first, so that like stacks stand together and pack well. */
  private void addStacks() {
    StackTree tree = profile.stacks();
    int[] sizes = new int[stacks.length + 1]; // these two have a place for the empty stack
    int[] nextRank = new int[stacks.length + 1];
    for (int stack = stacks.length - 1; stack >= 0; stack--) {
      sizes[tree.caller(stack) + 1] += ++sizes[stack + 1];
    }
    IntBinaryOperator siblings =
        (a, b) ->
            compare(
                tree.caller(a) - tree.caller(b), frames[tree.frame(a)] - frames[tree.frame(b)], 0);
    for (int stack : sorted(stacks.length, siblings)) {
      stacks[stack] = nextRank[tree.caller(stack) + 1];
      nextRank[tree.caller(stack) + 1] += sizes[stack + 1];
      nextRank[stack + 1] = stacks[stack] + 1;
    }
    for (int stack : ranks(stacks)) {
      stacks[stack] = builder.push(stackOf(tree.caller(stack)), frames[tree.frame(stack)]);
    }
  }

  private void addRows() {
    List<Profile.Labels> old = profile.allLabels();
    Profile.Labels[] labels = new Profile.Labels[old.size()];
    int[] labelOrder =
        sorted(
            old,
            Comparator.comparingInt(
                    (Profile.Labels these) -> metrics[these.metric().index()].index())
                .thenComparing(LABELS));
    for (int number : labelOrder) {
      Profile.Labels these = old.get(number);
      Task task = these.task();
      labels[number] =
          new Profile.Labels(
              metrics[these.metric().index()],
              builder.task(task.pid(), task.tid(), task.comm(), task.host()),
              these.cpu(),
              these.end(),
              these.unwound());
    }
    int[] labelRanks = ranks(labelOrder);
    IntBinaryOperator order =
        (a, b) ->
            compare(
                stackOf(profile.stack(a)) - stackOf(profile.stack(b)),
                frames[profile.leaf(a)] - frames[profile.leaf(b)],
                labelRanks[profile.labelsNumber(a)] - labelRanks[profile.labelsNumber(b)]);
    Profile result = builder.profile();
    for (int row : sorted(profile.rowCount(), order)) {
      result.add(
          labels[profile.labelsNumber(row)],
          frames[profile.leaf(row)],
          stackOf(profile.stack(row)),
          profile.samples(row),
          profile.period(row));
    }
  }

  private void addBranches() {
    builder
        .branches()
        .addAll(sums.branches(), metric -> metrics[metric].index(), frame -> frames[frame]);
  }

  private int stackOf(int stack) {
    return stack == StackTree.EMPTY ? stack : stacks[stack];
  }

  /** By the first of these differences that is not 0. */
  private static int compare(long first, long second, long third) {
    return Long.signum(first != 0 ? first : second != 0 ? second : third);
  }

  private static <T> int[] sorted(List<T> items, Comparator<T> order) {
    return sorted(items.size(), (a, b) -> order.compare(items.get(a), items.get(b)));
  }

  private static int[] sorted(int count, IntBinaryOperator order) {
    return IndirectSort.mergesort(0, count, order);
  }

  /** The inverse of a permutation. */
  private static int[] ranks(int[] order) {
    int[] ranks = new int[order.length];
    for (int rank = 0; rank < order.length; rank++) {
      ranks[order[rank]] = rank;
    }
    return ranks;
  }
}
