package dev.unspool.fdo.count;

import dev.unspool.fdo.count.EventCounts.Ends;
import dev.unspool.fdo.program.AddressResolver;
import dev.unspool.fdo.program.ProgramAddress;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.BranchCounts;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import java.util.BitSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Adds the ranges, branches and samples of one input to the counts of their events. */
final class InputCounter {
  private final Aggregate input;
  private final AddressResolver resolver;
  private final Map<String, EventCounts> events;

  /** The events that have ranges in the program. */
  private final BitSet gapless = new BitSet();

  private final StackContexts ofBranches;
  private final StackContexts ofSamples;
  private long samplesInProgram;

  /** {@code contexts} is null if they are of no use. */
  InputCounter(
      Aggregate input,
      AddressResolver resolver,
      Map<String, EventCounts> events,
      @Nullable CallingContexts contexts) {
    this.input = input;
    this.resolver = resolver;
    this.events = events;
    ofBranches = new StackContexts(input.branches().contexts, resolver, contexts);
    ofSamples = new StackContexts(input.profile().stacks(), resolver, contexts);
  }

  void count() {
    addRanges(input.branches().ranges);
    addBranches(input.branches().branches);
    addSamples(input.profile());
  }

  boolean hasRanges() {
    return !gapless.isEmpty();
  }

  boolean hasSamples() {
    return samplesInProgram > 0;
  }

  private EventCounts countsOf(int index) {
    Metric event = input.metrics().get(index);
    boolean hasBranches = gapless.get(index);
    EventCounts counts =
        events.computeIfAbsent(
            event.name() + (hasBranches ? " with branches" : ""),
            _ ->
                new EventCounts(
                    event.name(), EventRole.of(event.name(), event.isTime()), hasBranches));
    counts.inputs.add(input.title());
    return counts;
  }

  private void addRanges(BranchCounts.Rows rows) {
    for (int row = 0; row < rows.size(); row++) {
      if (!resolver.isInProgram(rows.from(row)) || !resolver.isInProgram(rows.to(row))) {
        continue;
      }
      gapless.set(rows.metric(row));
      EventCounts counts = countsOf(rows.metric(row));
      ProgramAddress first = resolver.place(rows.from(row));
      ProgramAddress last = resolver.place(rows.to(row));
      if (first == null || last == null) {
        counts.unnamed += rows.count(row);
      } else if (isPossible(first, last, resolver.isPatched(rows.from(row)))) {
        counts.addRange(
            new Ends(ofBranches.of(rows.callers(row)), first, last),
            rows.count(row),
            rows.weight(row));
      } else {
        counts.impossible += rows.count(row);
      }
    }
  }

  private static boolean isPossible(ProgramAddress first, ProgramAddress last, boolean isPatched) {
    return first.isBeside(last)
        && first.index() <= last.index()
        && (isPatched
            || (first.isAligned()
                && last.canBranch()
                && first.function().runsStraight(first.index(), last.index())));
  }

  private void addBranches(BranchCounts.Rows rows) {
    for (int row = 0; row < rows.size(); row++) {
      if (!gapless.get(rows.metric(row))) {
        continue;
      }
      ProgramAddress from = resolver.place(rows.from(row));
      ProgramAddress to = resolver.place(rows.to(row));
      boolean isInterrupt =
          from != null && !from.canBranch() && !resolver.isPatched(rows.from(row));
      if (!isInterrupt && (to == null ? from != null : to.isAligned())) {
        countsOf(rows.metric(row))
            .addBranch(
                new Ends(ofBranches.of(rows.callers(row)), from, to),
                rows.count(row),
                rows.weight(row),
                rows.mispredicted(row));
      }
    }
  }

  private void addSamples(Profile profile) {
    for (int row = 0; row < profile.rowCount(); row++) {
      Metric event = profile.labels(row).metric();
      if (event.isOffCpu()) {
        continue;
      }
      EventCounts counts = countsOf(event.index());
      int leaf = profile.leaf(row);
      long samples = profile.samples(row);
      counts.samples += samples;
      if (!resolver.isInProgram(leaf)) {
        counts.elsewhere.merge(input.frames().binary(leaf).shortName(), samples, Long::sum);
        continue;
      }
      samplesInProgram += samples;
      counts.samplesInProgram += samples;
      if (counts.hasBranches) {
        continue;
      }
      ProgramAddress place = resolver.place(leaf);
      if (place == null) {
        counts.unnamed += samples;
      } else if (place.isAligned() || resolver.isPatched(leaf)) {
        int stack = profile.stack(row);
        int context =
            ofSamples.of(stack == StackTree.EMPTY ? stack : profile.stacks().caller(stack));
        counts.addRange(new Ends(context, place, place), samples, profile.period(row));
      } else {
        counts.impossible += samples;
      }
    }
  }
}
