package dev.unspool.view.flame;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Json;
import dev.unspool.profile.Intervals;
import dev.unspool.profile.ThreadState;
import dev.unspool.profile.ThreadStates.Life;
import java.util.Arrays;
import java.util.List;

/**
 * What the timeline's lanes are drawn from: stretches of a thread's time, each with the share of
 * each state. A stretch is one interval, unless they are too many. The briefest then share one.
 */
final class Stretches {
  /** In the order of track.js. The rest of a stretch is unknown. */
  private static final List<ThreadState> STATES =
      List.of(
          ThreadState.RUNNING, ThreadState.RUNNABLE, ThreadState.BLOCKED, ThreadState.NOT_RUNNING);

  private static final int WHOLE_SHARE = 1000;

  private final TimeScale scale;
  private final IntArrayList tasks = new IntArrayList();
  private final LongArrayList starts = new LongArrayList();
  private final LongArrayList ends = new LongArrayList();
  private final IntArrayList shares = new IntArrayList();
  private final long[] nanos = new long[ThreadState.values().length];

  Stretches(List<Life> lives, PageTasks numbers, TimeScale scale, int most) {
    this.scale = scale;
    // A life takes a stretch however brief it is, so there may have to be more.
    for (long least = 0; least == 0 || tasks.size() > most + lives.size(); ) {
      tasks.elementsCount = starts.elementsCount = ends.elementsCount = shares.elementsCount = 0;
      for (int i = 0; i < lives.size() && tasks.size() <= most + lives.size(); i++) {
        add(lives.get(i), numbers.number(lives.get(i).task()), least);
      }
      least = least == 0 ? Math.max(scale.tick(), scale.span() / most) : 2 * least;
    }
  }

  /** Writes a member. */
  void write(Json json) {
    int count = tasks.size();
    json.object("states").member("tickNanos", scale.tick());
    PackedColumn.write("task", count, tasks::get, json);
    PackedColumn.write("gap", count, i -> starts.get(i) - (i == 0 ? 0 : ends.get(i - 1)), json);
    PackedColumn.write("length", count, i -> ends.get(i) - starts.get(i), json);
    for (ThreadState state : STATES) {
      int column = STATES.indexOf(state);
      PackedColumn.write(state.label(), count, i -> shares.get(STATES.size() * i + column), json);
    }
    json.end();
  }

  /** Intervals under {@code least} are gathered until they last that long. */
  private void add(Life life, int task, long least) {
    Intervals intervals = life.intervals();
    long since = life.start();
    for (int i = 0; i < intervals.size(); i++) {
      long end = intervals.end(i);
      nanos[intervals.state(i).ordinal()] += end - intervals.start(i);
      if (i + 1 == intervals.size()
          || end - since >= least
          || intervals.end(i + 1) - end >= least) {
        close(task, since, end);
        since = end;
      }
    }
  }

  private void close(int task, long start, long end) {
    tasks.add(task);
    starts.add(scale.ticks(start));
    ends.add(scale.ticks(end));
    long sum = 0;
    int given = 0;
    for (int i = 0; i < STATES.size(); i++) { // the sums are rounded, so that the shares add up
      sum += nanos[STATES.get(i).ordinal()];
      int level = (int) Math.round((double) WHOLE_SHARE * (double) sum / (double) (end - start));
      shares.add(level - given);
      given = level;
    }
    Arrays.fill(nanos, 0);
  }
}
