package dev.unspool.fdo.count;

import dev.unspool.fdo.count.EventCounts.Ends;
import dev.unspool.fdo.count.EventCounts.Tally;
import dev.unspool.fdo.program.FunctionBlocks;
import dev.unspool.fdo.program.ProgramAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What the chosen events, summed over all inputs, say of the program's instructions. */
public final class Counts {
  /** A taken branch, in the context of its source. An end outside the program is null. */
  public record Branch(
      int context,
      @Nullable ProgramAddress from,
      @Nullable ProgramAddress to,
      long count,
      long mispredicted) {}

  /** Instructions that ran one after the other, {@code last} included. */
  public record Range(int context, FunctionBlocks function, int first, int last, long count) {}

  /** The counts of one function in all contexts, by instruction. */
  public static final class Body {
    public final FunctionBlocks function;

    /** The ranges that cover it, or the plain samples that fell on it, with their weights. */
    public final long[] hits;

    /** How often a range went on to the next instruction. */
    public final long[] passes;

    /** The hits without their weights. */
    final long[] sightings;

    Body(FunctionBlocks function) {
      this.function = function;
      hits = new long[function.size()];
      passes = new long[function.size()];
      sightings = new long[function.size()];
    }
  }

  /** Keeps a block of many instructions with one sample from being rounded to nothing. */
  private static final int SAMPLE_WEIGHT = 32;

  /** Else they are plain samples. */
  public final boolean hasBranches;

  public final CallingContexts contexts;
  public final List<Branch> branches = new ArrayList<>();
  public final Set<String> events = new TreeSet<>();

  private final List<Range> ranges = new ArrayList<>();
  private final Map<Long, Body> bodies = new TreeMap<>();

  Counts(List<EventCounts> chosen, CallingContexts contexts) {
    this.contexts = contexts;
    hasBranches = chosen.getFirst().hasBranches;
    for (EventCounts event : chosen) {
      events.add(event.event);
      event.ranges.forEach((ends, tally) -> addRange(ends, tally, event.countOf(tally)));
      event.branches.forEach((ends, tally) -> addBranch(ends, tally, event.countOf(tally)));
    }
  }

  private void addRange(Ends ends, Tally tally, long count) {
    ProgramAddress first = Objects.requireNonNull(ends.from());
    int last = Objects.requireNonNull(ends.to()).index();
    ranges.add(new Range(ends.context(), first.function(), first.index(), last, count));
    Body body = bodyOf(first.function());
    bodies.put(body.function.start, body);
    for (int index = first.index(); index <= last; index++) {
      body.hits[index] += count;
      body.passes[index] += index < last ? count : 0;
      body.sightings[index] += tally.seen;
    }
  }

  private void addBranch(Ends ends, Tally tally, long count) {
    ProgramAddress from = ends.from();
    ProgramAddress to = ends.to();
    long mispredicted = Math.round((double) tally.mispredicted * count / Math.max(1, tally.seen));
    branches.add(new Branch(ends.context(), from, to, count, mispredicted));
    if (from != null && to != null && from.isBeside(to) && !to.followsCall()) {
      to.function().startBlock(to.index());
    }
  }

  /** Those that have hits, by address. */
  public Collection<Body> bodies() {
    return bodies.values();
  }

  public Body bodyOf(FunctionBlocks function) {
    Body body = bodies.get(function.start);
    return body != null ? body : new Body(function);
  }

  /**
   * How often each instruction ran, up to a common factor. Plain samples pile up behind slow
   * instructions, so they are spread over their block, all of which runs equally often.
   */
  public long[] executions(Body body) {
    if (hasBranches) {
      return body.hits;
    }
    long[] executions = new long[body.hits.length];
    for (int first = 0, end; first < executions.length; first = end) {
      end = body.function.blockEnd(first);
      Arrays.fill(executions, first, end, spread(sum(body.hits, first, end), end - first));
    }
    return executions;
  }

  /** As {@link #executions}, but by context. Ranges overlap. */
  public List<Range> executedRanges() {
    if (hasBranches) {
      return ranges;
    }
    List<Range> blocks = new ArrayList<>();
    for (Range sample : ranges) {
      int first = sample.function.blockStart(sample.first);
      int end = sample.function.blockEnd(first);
      long count = spread(sample.count, end - first);
      blocks.add(new Range(sample.context, sample.function, first, end - 1, count));
    }
    return blocks;
  }

  private static long spread(long samples, int instructions) {
    return Math.ceilDiv(SAMPLE_WEIGHT * samples, instructions);
  }

  public static long sum(long[] counts, int first, int end) {
    long sum = 0;
    for (int index = first; index < end; index++) {
      sum += counts[index];
    }
    return sum;
  }
}
