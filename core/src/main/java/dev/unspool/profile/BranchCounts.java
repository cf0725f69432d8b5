package dev.unspool.profile;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.PairIndex;
import java.util.function.IntUnaryOperator;

/**
 * How often each branch was taken, and how often the code between two branches ran. Branches and
 * ranges each have rows, counted from 0. Addresses are frames of a {@link FrameTable}, and events
 * are their indexes. A sample weighs one, whatever its period.
 */
public final class BranchCounts {
  private final FrameTable frames;
  private final PairIndex branches = new PairIndex();
  private final LongArrayList taken = new LongArrayList();
  private final LongArrayList mispredicted = new LongArrayList();
  private final PairIndex ranges = new PairIndex();
  private final LongArrayList runs = new LongArrayList();

  public BranchCounts(FrameTable frames) {
    this.frames = frames;
  }

  public FrameTable frames() {
    return frames;
  }

  /** {@code mispredictions} is 0 or 1. */
  public void countBranch(int row, long mispredictions) {
    taken.buffer[row]++;
    mispredicted.buffer[row] += mispredictions;
  }

  public void countRange(int row) {
    runs.buffer[row]++;
  }

  public void addBranch(int event, int from, int to, long count, long mispredictions) {
    int row = branchRow(event, from, to);
    taken.buffer[row] += count;
    mispredicted.buffer[row] += mispredictions;
  }

  public void addRange(int event, int first, int last, long count) {
    int row = rangeRow(event, first, last);
    runs.buffer[row] += count;
  }

  public int branchRow(int event, int from, int to) {
    int row = branches.intern(event, (long) from << 32 | to);
    if (row == taken.size()) {
      taken.add(0);
      mispredicted.add(0);
    }
    return row;
  }

  public int rangeRow(int event, int first, int last) {
    int row = ranges.intern(event, (long) first << 32 | last);
    if (row == runs.size()) {
      runs.add(0);
    }
    return row;
  }

  BranchCounts blank() {
    return new BranchCounts(frames);
  }

  /**
   * Adds other counts under new numbers, in the order of their old ones. An event that becomes -1
   * is left out.
   */
  public void addAll(BranchCounts other, IntUnaryOperator events, IntUnaryOperator frameOf) {
    for (int row : other.branches.sorted()) {
      int event = events.applyAsInt(other.branchEvent(row));
      if (event >= 0) {
        int from = frameOf.applyAsInt(other.from(row));
        int to = frameOf.applyAsInt(other.to(row));
        addBranch(event, from, to, other.taken(row), other.mispredicted(row));
      }
    }
    for (int row : other.ranges.sorted()) {
      int event = events.applyAsInt(other.rangeEvent(row));
      if (event >= 0) {
        int first = frameOf.applyAsInt(other.first(row));
        addRange(event, first, frameOf.applyAsInt(other.last(row)), other.runs(row));
      }
    }
  }

  public int branchRows() {
    return branches.size();
  }

  public int branchEvent(int row) {
    return branches.first(row);
  }

  public int from(int row) {
    return (int) (branches.second(row) >>> 32);
  }

  public int to(int row) {
    return (int) branches.second(row);
  }

  public long taken(int row) {
    return taken.get(row);
  }

  public long mispredicted(int row) {
    return mispredicted.get(row);
  }

  public int rangeRows() {
    return ranges.size();
  }

  public int rangeEvent(int row) {
    return ranges.first(row);
  }

  /** The target of a branch, where the range starts. */
  public int first(int row) {
    return (int) (ranges.second(row) >>> 32);
  }

  /** The next branch that was taken. After an interrupt or a lost entry it may lie anywhere. */
  public int last(int row) {
    return (int) ranges.second(row);
  }

  public long runs(int row) {
    return runs.get(row);
  }
}
