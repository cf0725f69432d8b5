package dev.unspool.analysis;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.perfdata.Attr;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.profile.BranchCounts;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.StackTree;

/** Adds the entries of branch stacks to {@link BranchCounts}, with their weights and contexts. */
public final class BranchCounter implements SampleSink {
  private static final long ANY_BRANCH = 1 << 3;

  /** The bytes of code that usually run in a nanosecond. */
  private static final int USUAL_SPEED = 16;

  private static final int LONGEST_RUN = 1 << 16;
  private static final int BRANCH_LENGTH = 4;

  /**
   * Finds rows without a hash, as long as an edge comes with the metric and callers it last had.
   */
  private final class RowCache {
    private final BranchCounts.Rows rows;
    private final IntArrayList recent = new IntArrayList(); // for each edge: metric, callers, row

    RowCache(BranchCounts.Rows rows) {
      this.rows = rows;
    }

    int rowOf(int metric, int callers, int edge) {
      while (recent.size() <= 3 * edge) {
        recent.add(-1, 0, 0);
      }
      int[] known = recent.buffer;
      int at = 3 * edge;
      if (known[at] != metric || known[at + 1] != callers) {
        known[at] = metric;
        known[at + 1] = callers;
        known[at + 2] = rows.row(metric, callers, entries.from(edge), entries.to(edge));
      }
      return known[at + 2];
    }
  }

  private final BranchCounts counts;
  private final BranchStack entries;
  private final BranchContexts contexts;
  private final RowCache branches;
  private final RowCache ranges;

  public BranchCounter(BranchCounts counts, FrameTable frames) {
    this.counts = counts;
    entries = new BranchStack(frames);
    contexts = new BranchContexts(frames, counts.contexts, entries);
    branches = new RowCache(counts.branches);
    ranges = new RowCache(counts.ranges);
  }

  @Override
  public void sample(Sample sample) {
    int count = sample.event().hasBranchCallStack() ? 0 : entries.read(sample);
    if (count == 0) {
      return;
    }
    // If some kinds of branch went unrecorded, the code between two entries need not have run.
    boolean isGapless =
        (sample.event().attr().get(Attr.Field.BRANCH_SAMPLE_TYPE) & ANY_BRANCH) != 0;
    boolean hasContexts = isGapless && sample.stack().depth() > 1 && wantsContexts(count);
    int callers =
        hasContexts ? contexts.afterNewest(sample.stack(), entries.target(0)) : StackTree.EMPTY;
    int metric = sample.event().index();
    long weight = Math.max(1, weightOf(sample, count));
    for (int entry = 0; entry < count; entry++) {
      if (entries.isEmpty(entry)) {
        callers = StackTree.EMPTY;
        continue;
      }
      int range = entries.range(entry);
      if (isGapless && range >= 0) {
        counts.ranges.add(ranges.rowOf(metric, kept(callers, range), range), 1, weight, 0);
      }
      int branch = entries.branch(entry);
      callers = hasContexts ? contexts.before(branch, callers) : callers;
      int row = branches.rowOf(metric, kept(callers, branch), branch);
      counts.branches.add(row, 1, weight, entries.mispredictions(entry));
    }
  }

  private boolean wantsContexts(int count) {
    for (int entry = 0; entry < count; entry++) {
      if (contexts.areWantedAt(entries.from(entries.branch(entry)))) {
        return true;
      }
    }
    return false;
  }

  private int kept(int callers, int edge) {
    return callers == StackTree.EMPTY || contexts.areWantedAt(entries.from(edge))
        ? callers
        : StackTree.EMPTY;
  }

  /**
   * A clock's branch stacks were made in software. Its period is time, and the number of branches
   * in that time depends on how fast the thread takes them. The recorder puts that into the
   * sample's weight. Where it did not, the length of the code between the branches is the best
   * guess.
   */
  private long weightOf(Sample sample, int count) {
    if (!sample.event().isTime()) {
      return sample.period();
    } else if (sample.fields().weight() > 0) {
      return sample.fields().weight();
    }
    long bytes = 0;
    long runs = 0;
    for (int entry = 1; entry < count; entry++) {
      long run = entries.source(entry - 1) - entries.target(entry);
      if (run >= 0 && run < LONGEST_RUN) {
        bytes += run + BRANCH_LENGTH;
        runs++;
      }
    }
    return runs == 0
        ? sample.period()
        : (long) ((double) sample.period() * USUAL_SPEED * runs / bytes);
  }
}
