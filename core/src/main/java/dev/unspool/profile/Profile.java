package dev.unspool.profile;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.PairIndex;
import dev.unspool.perfdata.Event;
import dev.unspool.process.Task;
import dev.unspool.unwind.End;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * The weight of the samples by labels and stack: what reports and graphs are drawn from. It has one
 * row, counted from 0, for each distinct pair of the two.
 */
public final class Profile implements SampleSink {
  /**
   * What tells samples with one stack apart.
   *
   * @param cpu -1 if it was not recorded
   * @param unwound whether unspool found the user frames
   */
  public record Labels(Event event, Task task, int cpu, End end, boolean unwound) {}

  private final FrameTable frames;
  private final StackTree stacks = new StackTree();
  private final PairIndex labelIndex = new PairIndex();
  private final List<Labels> labels = new ArrayList<>();
  private final PairIndex rows = new PairIndex();
  private final LongArrayList samples = new LongArrayList();
  private final LongArrayList periods = new LongArrayList();

  public Profile(FrameTable frames) {
    this.frames = frames;
  }

  @Override
  public void sample(Sample sample) {
    int stack = StackTree.EMPTY;
    for (int frame = sample.last(); frame >= sample.first; frame--) {
      stack = stacks.push(stack, frames.intern(sample.frames(), frame));
    }
    long leaf = frames.intern(sample.frames(), sample.leaf);
    int row = rows.intern(labelsOf(sample), leaf << 32 | Integer.toUnsignedLong(stack));
    if (row == samples.size()) {
      samples.add(0);
      periods.add(0);
    }
    samples.buffer[row]++;
    periods.buffer[row] += sample.period;
  }

  private int labelsOf(Sample sample) {
    int cpu = sample.fields().cpu();
    int kind = sample.event.index() << 8 | sample.end.ordinal() << 1 | (sample.unwound ? 1 : 0);
    int number = labelIndex.intern(sample.task.number(), (long) cpu << 32 | kind);
    if (number == labels.size()) {
      labels.add(new Labels(sample.event, sample.task, cpu, sample.end, sample.unwound));
    }
    return number;
  }

  public FrameTable frames() {
    return frames;
  }

  public StackTree stacks() {
    return stacks;
  }

  public int rowCount() {
    return rows.size();
  }

  public Labels labels(int row) {
    return labels.get(rows.first(row));
  }

  /** The place of the row's labels in {@link #allLabels}. */
  public int labelsNumber(int row) {
    return rows.first(row);
  }

  public List<Labels> allLabels() {
    return Collections.unmodifiableList(labels);
  }

  /** The frame of the sampled instruction. The stack mostly, but not always, starts with it. */
  public int leaf(int row) {
    return (int) (rows.second(row) >>> 32);
  }

  public int stack(int row) {
    return (int) rows.second(row);
  }

  public long samples(int row) {
    return samples.get(row);
  }

  public long period(int row) {
    return periods.get(row);
  }
}
