package dev.unspool.analysis;

import static dev.unspool.profile.KnownStacks.UNKNOWN;

import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.profile.KnownStacks;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.SampledStack;

/**
 * An {@link Aggregator}'s sink for one batch. A worker finds each sample's row in the profile, or
 * else as much of its stack as is there already.
 */
final class Lookups implements SampleSink {
  private final Aggregator aggregator;
  private KnownStacks known;

  // By a sample's index: the stack of its outermost frames, their count, and its row.
  private final int[] stacks = new int[Sample.PER_BATCH];
  private final int[] depths = new int[Sample.PER_BATCH];
  private final int[] rows = new int[Sample.PER_BATCH];

  Lookups(Aggregator aggregator) {
    this.aggregator = aggregator;
    known = aggregator.profile().known();
  }

  @Override
  public void beforePreparing() {
    known = aggregator.profile().known();
  }

  @Override
  public void prepare(Sample sample) {
    SampledStack sampled = sample.stack();
    int stack = StackTree.EMPTY;
    int depth = 0;
    if (sample.sharedDepth() > 0) {
      stack = stacks[sample.previous()];
      for (depth = depths[sample.previous()]; depth > sample.sharedDepth(); depth--) {
        stack = known.caller(stack);
      }
    }
    int last = sampled.last();
    for (int callee;
        depth <= last
            && (callee = known.push(stack, known.frame(sampled, last - depth))) != UNKNOWN;
        depth++) {
      stack = callee;
    }
    stacks[sample.index()] = stack;
    depths[sample.index()] = depth;
    rows[sample.index()] = depth > last ? rowOf(sample, stack) : UNKNOWN;
  }

  private int rowOf(Sample sample, int stack) {
    int cpu = sample.head().cpu();
    int labels =
        known.labels(sample.event().index(), sample.task(), cpu, sample.end(), sample.isUnwound());
    return known.row(labels, known.frame(sample.stack(), SampledStack.LEAF), stack);
  }

  @Override
  public void sample(Sample sample) {
    int at = sample.index();
    if (!sample.isPrepared() || sample.event().isWakeup()) {
      aggregator.sample(sample);
    } else if (rows[at] != UNKNOWN) {
      aggregator.addTo(rows[at], sample);
    } else {
      var _ = aggregator.add(sample, stacks[at], depths[at]);
    }
  }
}
