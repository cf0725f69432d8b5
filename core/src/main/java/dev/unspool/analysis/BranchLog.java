package dev.unspool.analysis;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.PairIndex;
import dev.unspool.perfdata.BranchFlag;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Profile;

/**
 * The branches that led to each sample, in their order. Distinct branches are numbered, so an entry
 * takes four bytes. Samples are numbered too, and are found by their row of a profile.
 */
public final class BranchLog implements SampleSink {
  public static final int NONE = -1;

  private final BranchStack stack;
  private final Aggregator samples;
  private final PairIndex branches = new PairIndex();
  private final IntArrayList entries = new IntArrayList();
  private final IntArrayList firstOfRow = new IntArrayList();

  // By a sample's number.
  private final IntArrayList followers = new IntArrayList();
  private final IntArrayList ends = new IntArrayList();
  private final LongArrayList periods = new LongArrayList();

  public BranchLog(FrameTable frames) {
    this(frames, Labeller.NONE);
  }

  public BranchLog(FrameTable frames, Labeller labels) {
    stack = new BranchStack(frames);
    samples = new Aggregator(frames, Aggregator.Detail.STACKS, labels);
  }

  @Override
  public void sample(Sample sample) {
    for (int i = 0, count = stack.read(sample); i < count; i++) {
      entries.add(
          branches.intern(sample.fields().branchOutcome(stack.position(i)), stack.branch(i)));
    }
    int row = samples.add(sample);
    if (row == firstOfRow.size()) {
      firstOfRow.add(NONE);
    }
    followers.add(firstOfRow.get(row));
    firstOfRow.set(row, ends.size());
    ends.add(entries.size());
    periods.add(sample.period());
  }

  public Profile profile() {
    return samples.profile();
  }

  /** One of the samples of a row of the profile, from which {@link #nextSample} leads on. */
  public int firstSample(int row) {
    return firstOfRow.get(row);
  }

  /** {@link #NONE} after the last. */
  public int nextSample(int sample) {
    return followers.get(sample);
  }

  /** Whether any sample of a row of the profile has one. */
  public boolean hasBranches(int row) {
    int sample = firstSample(row);
    while (sample != NONE && length(sample) == 0) {
      sample = nextSample(sample);
    }
    return sample != NONE;
  }

  public long period(int sample) {
    return periods.get(sample);
  }

  public int length(int sample) {
    return ends.get(sample) - start(sample);
  }

  /** The number of a sample's branch, where the newest has the index 0. */
  public int branch(int sample, int index) {
    return entries.get(start(sample) + index);
  }

  private int start(int sample) {
    return sample == 0 ? 0 : ends.get(sample - 1);
  }

  /** How many branches differ in an end or a flag. */
  public int branchCount() {
    return branches.size();
  }

  /** The frame of the branch instruction. */
  public int from(int branch) {
    return stack.from((int) branches.second(branch));
  }

  public int to(int branch) {
    return stack.to((int) branches.second(branch));
  }

  /** Any flag up to {@link BranchFlag#TYPE}. */
  public int flag(int branch, BranchFlag flag) {
    return flag.in(branches.first(branch));
  }
}
