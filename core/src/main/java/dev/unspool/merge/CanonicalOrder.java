package dev.unspool.merge;

import com.carrotsearch.hppc.sorting.IndirectSort;
import dev.unspool.elf.Binary;
import dev.unspool.perfdata.Event;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.BranchCounts;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.Origin;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntBinaryOperator;

/** Hands the sums to a builder in the one order that their content allows. */
final class CanonicalOrder {
  private static final Origin[] ORIGINS = Origin.values();

  private final List<MergedLocation> locations;
  private final MergedProfile sums;
  private final AggregateBuilder builder;

  // By the sums' numbers. The builder numbers in the order of its calls, so its numbers are ranks.
  private final Event[] events;
  private final int[] frames;
  private final int[] stacks;

  CanonicalOrder(List<MergedLocation> locations, MergedProfile sums, AggregateBuilder builder) {
    this.locations = locations;
    this.sums = sums;
    this.builder = builder;
    events = new Event[sums.measures.size()];
    frames = new int[sums.frames.size()];
    stacks = new int[sums.stacks.size()];
  }

  void fill() {
    for (int number : sorted(sums.measures, MergedProfile.Measure.ORDER)) {
      MergedProfile.Measure measure = sums.measures.get(number);
      events[number] = builder.event(measure.name, measure.unit, measure.hasStacks);
    }
    addFrames();
    addStacks();
    addRows();
    addBranches();
  }

  private void addFrames() {
    int[] ranks = ranks(sorted(locations, MergedLocation.ORDER));
    IntBinaryOperator order =
        (a, b) ->
            compare(
                ranks[sums.frames.first(a)] - ranks[sums.frames.first(b)],
                sums.frames.second(a) - sums.frames.second(b),
                0);
    for (int frame : sorted(frames.length, order)) {
      MergedLocation location = locations.get(sums.frames.first(frame));
      Binary binary =
          builder.binary(
              location.code.kind, location.code.name, location.code.buildId, location.code.layout);
      builder.symbolizer().kernel().hasPortableAddresses(binary);
      Origin origin = ORIGINS[(int) sums.frames.second(frame)];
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
    StackTree tree = sums.stacks;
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
    Profile.Labels[] labels = new Profile.Labels[sums.labels.size()];
    int[] labelOrder =
        sorted(
            sums.labels,
            Comparator.comparingInt((MergedProfile.Labels these) -> events[these.measure()].index())
                .thenComparing(MergedProfile.Labels.ORDER));
    for (int number : labelOrder) {
      MergedProfile.Labels these = sums.labels.get(number);
      labels[number] =
          new Profile.Labels(
              events[these.measure()],
              builder.task(these.pid(), these.tid(), these.comm(), these.host()),
              AggregateBuilder.NONE,
              these.end(),
              these.unwound());
    }
    int[] labelRanks = ranks(labelOrder);
    IntBinaryOperator order =
        (a, b) ->
            compare(
                stackOf(sums.stack(a)) - stackOf(sums.stack(b)),
                frames[sums.leaf(a)] - frames[sums.leaf(b)],
                labelRanks[sums.rows.first(a)] - labelRanks[sums.rows.first(b)]);
    for (int row : sorted(sums.rows.size(), order)) {
      builder
          .profile()
          .add(
              labels[sums.rows.first(row)],
              frames[sums.leaf(row)],
              stackOf(sums.stack(row)),
              sums.samples.get(row),
              sums.periods.get(row));
    }
  }

  private void addBranches() {
    BranchCounts renumbered = new BranchCounts(builder.profile().frames());
    renumbered.addAll(sums.branches, measure -> events[measure].index(), frame -> frames[frame]);
    builder.branches().addAll(renumbered, event -> event, frame -> frame);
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
