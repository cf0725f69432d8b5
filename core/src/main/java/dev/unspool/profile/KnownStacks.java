package dev.unspool.profile;

import dev.unspool.base.PairIndex;
import dev.unspool.base.Trie;
import dev.unspool.process.Task;
import dev.unspool.stack.End;
import dev.unspool.stack.SampledStack;

/**
 * The frames, stacks and rows that a {@link Profile} had at one moment. Other threads can look
 * samples up in it while the profile grows, and so leave to its one writer only what is new. The
 * numbers are then the same whatever the count of threads.
 */
public final class KnownStacks {
  /** Stands for a frame, a stack or a row that the profile did not have. */
  public static final int UNKNOWN = PairIndex.ABSENT;

  private final PairIndex.Snapshot frames;
  private final Trie.Snapshot stacks;
  private final PairIndex.Snapshot labels;
  private final PairIndex.Snapshot rows;

  KnownStacks(
      PairIndex.Snapshot frames,
      Trie.Snapshot stacks,
      PairIndex.Snapshot labels,
      PairIndex.Snapshot rows) {
    this.frames = frames;
    this.stacks = stacks;
    this.labels = labels;
    this.rows = rows;
  }

  public int frame(SampledStack stack, int frame) {
    return frames.find(FrameTable.kindOf(stack, frame), stack.relative(frame));
  }

  /** See {@link StackTree#push(int, int)}. */
  public int push(int caller, int frame) {
    return frame == UNKNOWN ? UNKNOWN : stacks.child(caller, frame);
  }

  public int caller(int stack) {
    return stacks.parent(stack);
  }

  /** For labels without {@link Profile.Labels#others}. {@code metric} is an index. */
  public int labels(int metric, Task task, int cpu, End end, boolean unwound) {
    return labels.find(task.number(), Profile.kindOf(metric, cpu, end, unwound));
  }

  public int row(int labelsNumber, int leaf, int stack) {
    return rows.find(labelsNumber, Profile.pairOf(leaf, stack));
  }
}
