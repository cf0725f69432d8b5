package dev.unspool.profile;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;
import dev.unspool.base.PairIndex;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** How often each branch was taken, and how often the code between two branches ran. */
public final class BranchCounts {
  /**
   * Rows, counted from 0. Each is a metric's index, two frames of the {@link FrameTable}, and the
   * stack of callers of the first, among the {@link #contexts}.
   */
  public static final class Rows {
    private final PairIndex ends = new PairIndex();
    private final PairIndex rows = new PairIndex();
    private final LongArrayList counts = new LongArrayList();
    private final LongArrayList weights = new LongArrayList();
    private final LongArrayList mispredicted = new LongArrayList();

    public int row(int metric, int callers, int from, int to) {
      int row = rows.intern(callers, ends.intern(metric, (long) from << 32 | to));
      if (row == counts.size()) {
        counts.add(0);
        weights.add(0);
        mispredicted.add(0);
      }
      return row;
    }

    public void add(int row, long count, long weight, long mispredictions) {
      counts.buffer[row] += count;
      weights.buffer[row] += weight;
      mispredicted.buffer[row] += mispredictions;
    }

    public int size() {
      return rows.size();
    }

    public int metric(int row) {
      return ends.first((int) rows.second(row));
    }

    /** {@link StackTree#EMPTY} if they are unknown, or of no use to a compiler. */
    public int callers(int row) {
      return rows.first(row);
    }

    public int from(int row) {
      return (int) (ends.second((int) rows.second(row)) >>> 32);
    }

    public int to(int row) {
      return (int) ends.second((int) rows.second(row));
    }

    /** How often it was seen. */
    public long count(int row) {
      return counts.get(row);
    }

    /** The sum of the weights of the samples that saw it, which are on the scale of periods. */
    public long weight(int row) {
      return weights.get(row);
    }

    public long mispredicted(int row) {
      return mispredicted.get(row);
    }

    private void addAll(
        Rows other, IntUnaryOperator metrics, IntUnaryOperator frames, IntUnaryOperator stacks) {
      int[] sorted =
          IndirectSort.mergesort(
              0,
              other.size(),
              (a, b) -> {
                int order =
                    metrics.applyAsInt(other.metric(a)) - metrics.applyAsInt(other.metric(b));
                order = order != 0 ? order : compare(stacks, other.callers(a), other.callers(b));
                order = order != 0 ? order : compare(frames, other.from(a), other.from(b));
                return order != 0 ? order : compare(frames, other.to(a), other.to(b));
              });
      for (int old : sorted) {
        int metric = metrics.applyAsInt(other.metric(old));
        if (metric >= 0) {
          int from = frames.applyAsInt(other.from(old));
          int to = frames.applyAsInt(other.to(old));
          int row = row(metric, stacks.applyAsInt(other.callers(old)), from, to);
          add(row, other.count(old), other.weight(old), other.mispredicted(old));
        }
      }
    }
  }

  /** From the branch instruction to its target. */
  public final Rows branches = new Rows();

  /**
   * From the target of a branch to the next branch that was taken. After an interrupt or a lost
   * entry that may lie anywhere.
   */
  public final Rows ranges = new Rows();

  /** Each frame lies within a call. */
  public final StackTree contexts = new StackTree();

  public boolean isEmpty() {
    return branches.size() == 0;
  }

  /**
   * Adds other counts under new numbers, and in the order of those. A metric that becomes -1 is
   * left out.
   */
  public void addAll(BranchCounts other, IntUnaryOperator metrics, IntUnaryOperator frames) {
    int[] renumbered = new int[other.contexts.size()];
    IntUnaryOperator stacks = stack -> stack == StackTree.EMPTY ? stack : renumbered[stack];
    StackTree old = other.contexts;
    for (IntArrayList level : byDepth(old)) {
      int[] sorted =
          IndirectSort.mergesort(
              level.toArray(),
              (a, b) -> {
                int order = compare(stacks, old.caller(a), old.caller(b));
                return order != 0 ? order : compare(frames, old.frame(a), old.frame(b));
              });
      for (int stack : sorted) {
        renumbered[stack] =
            contexts.push(
                stacks.applyAsInt(old.caller(stack)), frames.applyAsInt(old.frame(stack)));
      }
    }
    branches.addAll(other.branches, metrics, frames, stacks);
    ranges.addAll(other.ranges, metrics, frames, stacks);
  }

  private static List<IntArrayList> byDepth(StackTree stacks) {
    List<IntArrayList> levels = new ArrayList<>();
    int[] depths = new int[stacks.size()];
    for (int stack = 0; stack < depths.length; stack++) {
      depths[stack] =
          stacks.caller(stack) == StackTree.EMPTY ? 0 : depths[stacks.caller(stack)] + 1;
      if (depths[stack] == levels.size()) {
        levels.add(new IntArrayList());
      }
      levels.get(depths[stack]).add(stack);
    }
    return levels;
  }

  private static int compare(IntUnaryOperator numbers, int one, int other) {
    return Integer.compare(numbers.applyAsInt(one), numbers.applyAsInt(other));
  }
}
