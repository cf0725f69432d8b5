package dev.unspool.view.flame;

import com.carrotsearch.hppc.DoubleArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Json;
import dev.unspool.base.PairIndex;
import dev.unspool.base.Text;
import dev.unspool.process.Task;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile;
import dev.unspool.profile.ThreadNames;
import dev.unspool.profile.Timeline;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * One profile's cost by all that the page can choose: the node, the slot of time, and the lane,
 * which is one event of one thread.
 */
final class Cells {
  /** Finer than a screen can select, and few enough that a long recording makes a small page. */
  private static final int MAX_SLOTS = 2000;

  private final Set<String> hosts = new HashSet<>();
  private final List<Task> threads = new ArrayList<>();
  private final PairIndex lanes = new PairIndex();
  private final PairIndex cells = new PairIndex();
  private final LongArrayList samples = new LongArrayList();
  private final LongArrayList weights = new LongArrayList();
  private final DoubleArrayList squares = new DoubleArrayList();
  private final boolean isCompared;
  private long slotNanos;

  /**
   * @param nodes the node of each row
   * @param metrics those of the page, in its order
   * @param isCompared then time is of no interest, but noise is, and so the squares of the periods
   */
  Cells(Profile profile, int[] nodes, List<Metric> metrics, boolean isCompared) {
    this.isCompared = isCompared;
    int[] laneOf = lanesOf(profile, metrics);
    long sampleCount = 0;
    for (int row = 0; row < nodes.length; row++) {
      sampleCount += profile.samples(row);
    }
    Timeline timeline = profile.timeline();
    if (timeline.size() == 0 || timeline.size() != sampleCount) {
      for (int row = 0; row < nodes.length; row++) {
        int lane = laneOf[profile.labelsNumber(row)];
        add(nodes[row], lane, 0, profile.samples(row), profile.period(row));
      }
      return;
    }
    long first = Long.MAX_VALUE;
    long last = Long.MIN_VALUE;
    for (int i = 0; i < timeline.size(); i++) {
      first = Math.min(first, timeline.time(i));
      last = Math.max(last, timeline.time(i));
    }
    slotNanos = roundStep(Long.divideUnsigned(last - first, MAX_SLOTS) + 1);
    for (int i = 0; i < timeline.size(); i++) {
      int row = timeline.row(i);
      long slot = isCompared ? 0 : Long.divideUnsigned(timeline.time(i) - first, slotNanos);
      add(nodes[row], laneOf[profile.labelsNumber(row)], slot, 1, timeline.period(i));
    }
  }

  /** Writes members. {@code places} is where each node has been written. */
  void write(int[] places, Json json) {
    json.member("slotNanos", slotNanos).array("threads");
    for (Task thread : threads) {
      json.object().member("pid", thread.pid()).member("tid", thread.tid());
      json.member("name", Text.printable(thread.comm()));
      json.member("host", hosts.size() > 1 ? Text.printable(thread.host()) : "").end();
    }
    json.end().array("lanes");
    for (int lane = 0; lane < lanes.size(); lane++) {
      json.object().member("event", lanes.first(lane)).member("thread", lanes.second(lane)).end();
    }
    json.end().object("cells").array("node");
    for (int cell = 0; cell < cells.size(); cell++) {
      json.value(places[cells.first(cell)]);
    }
    json.end().array("lane");
    for (int cell = 0; cell < cells.size(); cell++) {
      json.value(cells.second(cell) & 0xffff_ffffL);
    }
    json.end().array("slot");
    for (int cell = 0; cell < cells.size(); cell++) {
      json.value(cells.second(cell) >>> 32);
    }
    json.end().name("samples").values(samples.toArray());
    json.name("weight").values(weights.toArray()).array("squares");
    for (int cell = 0; isCompared && cell < cells.size(); cell++) {
      json.value(squares.get(cell));
    }
    json.end().end();
  }

  private int[] lanesOf(Profile profile, List<Metric> metrics) {
    ThreadNames names = new ThreadNames(profile);
    List<Profile.Labels> labels = profile.allLabels();
    PairIndex numbers = new PairIndex();
    int[] laneOf = new int[labels.size()];
    for (int i = 0; i < laneOf.length; i++) {
      Task task = names.thread(labels.get(i).task());
      int thread = numbers.intern(task.number(), 0);
      if (thread == threads.size()) {
        threads.add(task);
        hosts.add(task.host());
      }
      laneOf[i] = lanes.intern(metrics.indexOf(labels.get(i).metric()), thread);
    }
    return laneOf;
  }

  private void add(int node, int lane, long slot, long count, long weight) {
    int cell = cells.intern(node, slot << 32 | lane);
    if (cell == samples.size()) {
      samples.add(0);
      weights.add(0);
      squares.add(0);
    }
    samples.buffer[cell] += count;
    weights.buffer[cell] += weight;
    squares.buffer[cell] += (double) weight * (double) weight / (double) Math.max(1, count);
  }

  /** The first of 1, 2, 5, 10, 20 and so on that is no less. */
  private static long roundStep(long least) {
    long power = 1;
    while (5 * power < least) {
      power *= 10;
    }
    return power >= least ? power : 2 * power >= least ? 2 * power : 5 * power;
  }
}
