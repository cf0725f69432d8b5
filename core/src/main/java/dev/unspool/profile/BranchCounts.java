package dev.unspool.profile;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.PairIndex;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.BranchFlag;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.process.Mapping;
import java.util.function.IntUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * How often each branch was taken, and how often the code between two branches ran. Branches and
 * ranges each have rows, counted from 0. Addresses are frames of a {@link FrameTable}, and events
 * are their indexes. A sample weighs one, whatever its period.
 */
public final class BranchCounts implements SampleSink {
  private static final long ANY_BRANCH = 1 << 3;

  private final FrameTable frames;
  private final PairIndex branches = new PairIndex();
  private final LongArrayList taken = new LongArrayList();
  private final LongArrayList mispredicted = new LongArrayList();
  private final PairIndex ranges = new PairIndex();
  private final LongArrayList runs = new LongArrayList();

  private @Nullable Mapping mapping;

  public BranchCounts(FrameTable frames) {
    this.frames = frames;
  }

  @Override
  public void sample(Sample sample) {
    SampleRecord record = sample.fields();
    if (record.branchCount() == 0 || sample.event.hasBranchCallStack()) {
      return;
    }
    // If some kinds of branch went unrecorded, the code between two entries need not have run.
    boolean isGapless = (sample.event.attr().get(Attr.Field.BRANCH_SAMPLE_TYPE) & ANY_BRANCH) != 0;
    int event = sample.event.index();
    int nextFrom = -1;
    mapping = null;
    for (int i = 0; i < record.branchCount(); i++) {
      long source = record.branchFrom(i);
      long target = record.branchTo(i);
      if (source == 0 && target == 0) {
        nextFrom = -1; // a slot that the hardware left empty
        continue;
      }
      int from = frame(sample, source);
      int to = frame(sample, target);
      addBranch(event, from, to, 1, record.branchFlag(i, BranchFlag.MISPREDICTED));
      if (isGapless && nextFrom >= 0) {
        addRange(event, to, nextFrom, 1);
      }
      nextFrom = from;
    }
  }

  private int frame(Sample sample, long address) {
    if (mapping == null || !mapping.contains(address)) {
      mapping = sample.mappingAt(address);
    }
    return frames.intern(mapping, address);
  }

  public void addBranch(int event, int from, int to, long count, long mispredictions) {
    int row = branches.intern(event, (long) from << 32 | to);
    if (row == taken.size()) {
      taken.add(0);
      mispredicted.add(0);
    }
    taken.buffer[row] += count;
    mispredicted.buffer[row] += mispredictions;
  }

  public void addRange(int event, int first, int last, long count) {
    int row = ranges.intern(event, (long) first << 32 | last);
    if (row == runs.size()) {
      runs.add(0);
    }
    runs.buffer[row] += count;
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
