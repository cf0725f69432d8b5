package dev.unspool.profile;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Numbering;
import dev.unspool.base.PairIndex;
import dev.unspool.process.Task;
import dev.unspool.stack.End;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The weight of the samples by labels and stack: what reports and graphs are drawn from. It has one
 * row, counted from 0, for each distinct pair of the two. Rows, stacks and frames are only ever
 * added, so a profile may go on growing between two views of it.
 */
public final class Profile {
  /**
   * What tells samples with one stack apart.
   *
   * @param cpu -1 if it was not recorded
   * @param unwound whether unspool found the user frames
   * @param others any further labels by their names, such as the fields of a tracepoint
   */
  public record Labels(
      Metric metric, Task task, int cpu, End end, boolean unwound, Map<String, String> others) {
    public Labels(Metric metric, Task task, int cpu, End end, boolean unwound) {
      this(metric, task, cpu, end, unwound, Map.of());
    }

    Labels of(Metric other) {
      return new Labels(other, task, cpu, end, unwound, others);
    }

    Labels endingIn(End other) {
      return new Labels(metric, task, cpu, other, unwound, others);
    }
  }

  /** All that makes a row but its weight. */
  record Row(Labels labels, int leaf, int stack) {}

  private static final int DROPPED = -1;

  private final FrameTable frames;
  private final StackTree stacks;

  private final Timeline timeline = new Timeline();
  private final PairIndex labelIndex = new PairIndex();
  private final Numbering<List<Object>> labelledTasks = new Numbering<>();
  private final List<Labels> labels = new ArrayList<>();
  private final PairIndex rows = new PairIndex();
  private final LongArrayList samples = new LongArrayList();
  private final LongArrayList periods = new LongArrayList();
  private final DoubleArrayList squares = new DoubleArrayList();

  public Profile(FrameTable frames) {
    this(frames, new StackTree());
  }

  private Profile(FrameTable frames, StackTree stacks) {
    this.frames = frames;
    this.stacks = stacks;
  }

  /** Gives the row. {@code period} is that of all the samples. */
  public int add(Labels of, int leaf, int stack, long count, long period) {
    int number = numberOf(of.metric, of.task, of.cpu, of.end, of.unwound, of.others);
    return add(number, leaf, stack, count, period);
  }

  /** The same for labels that have a number. */
  public int add(int labelsNumber, int leaf, int stack, long count, long period) {
    int row = rows.intern(labelsNumber, pairOf(leaf, stack));
    if (row == samples.size()) {
      samples.add(0);
      periods.add(0);
      squares.add(0);
    }
    addTo(row, count, period);
    return row;
  }

  public void addTo(int row, long count, long period) {
    samples.buffer[row] += count;
    periods.buffer[row] += period;
    squares.buffer[row] += (double) period * (double) period / (double) Math.max(1, count);
  }

  /** What it has now, for other threads to read. */
  public KnownStacks known() {
    return new KnownStacks(
        frames.snapshot(), stacks.snapshot(), labelIndex.snapshot(), rows.snapshot());
  }

  static long pairOf(int leaf, int stack) {
    return (long) leaf << 32 | Integer.toUnsignedLong(stack);
  }

  static long kindOf(int metric, int cpu, End end, boolean unwound) {
    return (long) cpu << 32 | metric << 8 | end.ordinal() << 1 | (unwound ? 1 : 0);
  }

  /** Numbers the labels of a row that is about to be added, without making an object each time. */
  public int numberOf(
      Metric metric, Task task, int cpu, End end, boolean unwound, Map<String, String> others) {
    int who = others.isEmpty() ? task.number() : ~labelledTasks.of(List.of(task.number(), others));
    int number = labelIndex.intern(who, kindOf(metric.index(), cpu, end, unwound));
    if (number == labels.size()) {
      labels.add(new Labels(metric, task, cpu, end, unwound, others));
    }
    return number;
  }

  /**
   * A profile in which each row has become what {@code rewrite} gives, or is gone for null.
   *
   * @param tree that of the new stacks
   */
  Profile rewritten(IntFunction<@Nullable Row> rewrite, StackTree tree) {
    Profile result = new Profile(frames, tree);
    int[] moved = new int[rowCount()];
    for (int old = 0; old < moved.length; old++) {
      Row row = rewrite.apply(old);
      moved[old] =
          row == null
              ? DROPPED
              : result.add(row.labels, row.leaf, row.stack, samples(old), period(old));
    }
    Arrays.fill(result.squares.buffer, 0); // they were estimated, but are known
    for (int old = 0; old < moved.length; old++) {
      if (moved[old] != DROPPED) {
        result.squares.buffer[moved[old]] += squares(old);
      }
    }
    for (int i = 0; i < timeline.size(); i++) {
      if (moved[timeline.row(i)] != DROPPED) {
        result.timeline.add(
            timeline.start(i), timeline.end(i), moved[timeline.row(i)], timeline.period(i));
      }
    }
    result.timeline.setThreads(timeline.threads());
    return result;
  }

  public Profile relabelled(UnaryOperator<Labels> change) {
    List<Labels> changed = labels.stream().map(change).toList();
    return rewritten(row -> new Row(changed.get(labelsNumber(row)), leaf(row), stack(row)), stacks);
  }

  public Profile only(IntPredicate isKept) {
    return rewritten(
        row -> isKept.test(row) ? new Row(labels(row), leaf(row), stack(row)) : null, stacks);
  }

  /** The samples of the timeline, and the parts of those that last, that lie in these ranges. */
  Profile within(TimeRanges times) {
    Profile result = new Profile(frames, stacks);
    for (int i = 0; i < timeline.size(); i++) {
      int row = timeline.row(i);
      timeline.split(
          i,
          times::nextEdge,
          (from, to, period) -> {
            if (times.meets(from, to)) {
              int kept = result.add(labels(row), leaf(row), stack(row), 1, period);
              result.timeline.add(from, to, kept, period);
            }
          });
    }
    return result;
  }

  /** Empty unless it was asked for and the samples have times. */
  public Timeline timeline() {
    return timeline;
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

  public int[] rowsOf(Metric metric) {
    IntArrayList chosen = new IntArrayList();
    for (int row = 0; row < rowCount(); row++) {
      if (labels(row).metric().index() == metric.index()) {
        chosen.add(row);
      }
    }
    return chosen.toArray();
  }

  public Weight weightOf(Metric metric) {
    Weight weight = new Weight();
    for (int row : rowsOf(metric)) {
      weight.add(samples(row), period(row), squares(row));
    }
    return weight;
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

  /** {@link StackTree#EMPTY} for an event without stacks, whose samples have only a leaf. */
  public int stack(int row) {
    return (int) rows.second(row);
  }

  /** The frame at which the row's stack ends. */
  public int outermost(int row) {
    int last = leaf(row);
    for (int at = stack(row); at != StackTree.EMPTY; at = stacks.caller(at)) {
      last = stacks.frame(at);
    }
    return last;
  }

  public long samples(int row) {
    return samples.get(row);
  }

  public long period(int row) {
    return periods.get(row);
  }

  /** The sum of the squares of the periods. Samples that came added up are taken to be alike. */
  double squares(int row) {
    return squares.get(row);
  }
}
