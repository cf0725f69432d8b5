package dev.unspool.view.flame;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Json;
import dev.unspool.base.PairIndex;
import dev.unspool.profile.Profile;
import dev.unspool.profile.Timeline;

/**
 * One profile's cost by all that the page can choose: the node, the {@linkplain SampleGroups group}
 * and the time. A cell is a single sample, unless they have no times or are too many.
 */
final class Cells {
  /** A cell takes some three bytes, and a page of this many opens in a second. */
  static final int MOST = 1_000_000;

  /** Into how many ticks the time of more samples is divided: the first that leaves few enough. */
  private static final int[] TICK_COUNTS = {20_000, 2000, 200};

  private final Profile profile;
  private final int[] nodeOfRow;
  private final SampleGroups groups;
  private final TimeScale scale;

  private final PairIndex stacks = new PairIndex();
  private final PairIndex merged = new PairIndex();
  private final IntArrayList rows = new IntArrayList();
  private final LongArrayList starts = new LongArrayList();
  private final LongArrayList lengths = new LongArrayList();
  private final LongArrayList samples = new LongArrayList();
  private final LongArrayList weights = new LongArrayList();
  private final DoubleArrayList squares = new DoubleArrayList();

  private Cells(Profile profile, int[] nodeOfRow, SampleGroups groups, TimeScale scale) {
    this.profile = profile;
    this.nodeOfRow = nodeOfRow;
    this.groups = groups;
    this.scale = scale;
  }

  /** Whether each of the profile's samples has its time. */
  static boolean isTimed(Profile profile) {
    long count = 0;
    for (int row = 0; row < profile.rowCount(); row++) {
      count += profile.samples(row);
    }
    return count > 0 && profile.timeline().size() == count;
  }

  /** Beyond {@code most} samples, those of one tick and stack share a cell. */
  static Cells of(
      Profile profile, int[] nodeOfRow, SampleGroups groups, TimeScale scale, int most) {
    Cells cells = new Cells(profile, nodeOfRow, groups, scale);
    if (!scale.exists()) {
      cells.addWithoutTimes();
    } else if (profile.timeline().size() <= most) {
      cells.addSingly();
    } else {
      for (int i = 0; i < TICK_COUNTS.length; i++) {
        cells = new Cells(profile, nodeOfRow, groups, scale.coarsenedTo(TICK_COUNTS[i]));
        if (cells.addByTicks(i + 1 < TICK_COUNTS.length ? most : Integer.MAX_VALUE)) {
          break;
        }
      }
    }
    return cells;
  }

  /** Writes members. {@code places} is where each node has been written. */
  void write(int[] places, boolean withSquares, Json json) {
    long span = scale.exists() ? (scale.span() / scale.tick() + 1) * scale.tick() : 0;
    json.member("spanNanos", span).member("tickNanos", scale.tick());
    json.member("isMerged", merged.size() > 0).object("cells");
    int[] sizes = new int[groups.size()];
    int[] order = byGroup(sizes);
    int count = order.length;
    PackedColumn.write("groupSize", sizes.length, group -> sizes[group], json);
    PackedColumn.write("node", count, i -> places[nodeOfRow[rows.get(order[i])]], json);
    PackedColumn.write(
        "start", count, i -> starts.get(order[i]) - (i == 0 ? 0 : starts.get(order[i - 1])), json);
    PackedColumn.write("length", count, i -> lengths.get(order[i]), json);
    PackedColumn.write("samples", count, i -> samples.get(order[i]), json);
    PackedColumn.write("weight", count, i -> weights.get(order[i]), json);
    json.array("squares");
    for (int i = 0; withSquares && i < count; i++) {
      json.value(squares.get(order[i]));
    }
    json.end().end();
  }

  /** A counting sort, which keeps each group's cells in the order of time. */
  private int[] byGroup(int[] sizes) {
    for (int cell = 0; cell < rows.size(); cell++) {
      sizes[groups.ofRow(rows.get(cell))]++;
    }
    int[] next = new int[sizes.length];
    for (int group = 1; group < next.length; group++) {
      next[group] = next[group - 1] + sizes[group - 1];
    }
    int[] order = new int[rows.size()];
    for (int cell = 0; cell < order.length; cell++) {
      order[next[groups.ofRow(rows.get(cell))]++] = cell;
    }
    return order;
  }

  private void addWithoutTimes() {
    Timeline timeline = profile.timeline();
    if (isTimed(profile)) { // single periods tell the noise better than their sums do
      for (int i = 0; i < timeline.size(); i++) {
        merge(timeline.row(i), 0, 0, 1, timeline.period(i));
      }
    } else {
      for (int row = 0; row < profile.rowCount(); row++) {
        merge(row, 0, 0, profile.samples(row), profile.period(row));
      }
    }
  }

  private void addSingly() {
    Timeline timeline = profile.timeline();
    for (int i = 0; i < timeline.size(); i++) {
      long start = scale.ticks(timeline.start(i));
      append(timeline.row(i), start, scale.ticks(timeline.end(i)) - start, 1, timeline.period(i));
    }
  }

  /**
   * A wait is cut into its first tick, its whole ones and its last, so that each tick gets its true
   * part. Gives up, and gives false, beyond {@code most} cells.
   */
  private boolean addByTicks(int most) {
    Timeline timeline = profile.timeline();
    for (int i = 0; i < timeline.size() && rows.size() <= most; i++) {
      int row = timeline.row(i);
      long first = scale.ticks(timeline.start(i));
      long last = scale.ticks(timeline.end(i) - 1);
      if (last <= first) {
        merge(row, first, 1, 1, timeline.period(i));
        continue;
      }
      long head = timeline.periodBetween(i, timeline.start(i), scale.timeOf(first + 1));
      long tail = timeline.periodBetween(i, scale.timeOf(last), timeline.end(i));
      merge(row, first, 1, 1, head);
      if (last > first + 1) {
        merge(row, first + 1, last - first - 1, 0, timeline.period(i) - head - tail);
      }
      merge(row, last, 1, 0, tail);
    }
    return rows.size() <= most;
  }

  private void merge(int row, long start, long length, long count, long weight) {
    int stack = stacks.intern(nodeOfRow[row], groups.ofRow(row));
    int cell = merged.intern(stack, start << 32 | length);
    if (cell == rows.size()) {
      append(row, start, length, 0, 0);
      squares.add(0);
    }
    samples.buffer[cell] += count;
    weights.buffer[cell] += weight;
    // Time that was not sampled comes in one lump, which would make all else seem uncertain.
    if (!profile.frames().binary(profile.leaf(row)).isNotSampled()) {
      squares.buffer[cell] += (double) weight * (double) weight / (double) Math.max(1, count);
    }
  }

  private void append(int row, long start, long length, long count, long weight) {
    rows.add(row);
    starts.add(start);
    lengths.add(length);
    samples.add(count);
    weights.add(weight);
  }
}
