package dev.unspool.view.summary;

import dev.unspool.profile.Intervals;
import dev.unspool.profile.ThreadStates;
import dev.unspool.profile.ThreadStates.Life;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The times in which at most one thread had work, so that more CPUs would not have helped. */
final class SerialStretches {
  private static final long SHORTEST_SLOT = 20_000_000;
  private static final int MOST_SLOTS = 500;

  // The average numbers of busy threads from which a slot is parallel, and below which it is idle.
  private static final double PARALLEL = 1.4;
  private static final double IDLE = 0.15;

  /** A slot is what most of those within so many of it are. */
  private static final int SMOOTHING = 2;

  /** A stretch goes on through another thread's moment of at most this part of its length. */
  private static final int MOMENT_PART = 4;

  private final ThreadStates states;
  private final long slotNanos;
  private final double[] busy;
  private final double[] ofThread;
  private final double[] ofBusiest;
  private final @Nullable Life[] busiest;

  private SerialStretches(ThreadStates states) {
    this.states = states;
    long wall = states.end() - states.start();
    slotNanos = Math.max(SHORTEST_SLOT, wall / MOST_SLOTS);
    busy = new double[slotOf(states.end()) + 1];
    ofThread = new double[busy.length];
    ofBusiest = new double[busy.length];
    busiest = new Life[busy.length];
    states.threads().forEach(this::add);
  }

  /** In order. A time in which nothing ran is due to the process that is on {@code path} then. */
  static List<Stretch> of(ThreadStates states, List<Stretch> path) {
    return new SerialStretches(states).stretches(path);
  }

  private int slotOf(long time) {
    return (int) ((time - states.start()) / slotNanos);
  }

  private long startOf(int slot) {
    return Math.min(states.end(), states.start() + slot * slotNanos);
  }

  private void add(Life thread) {
    Intervals intervals = thread.busy();
    for (int i = 0; i < intervals.size(); i++) {
      spread(intervals.start(i), intervals.end(i), 1);
    }
    long life = Math.max(1, thread.end() - thread.start());
    spread(thread.start(), thread.end(), (double) thread.unsampledNanos() / (double) life);
    for (int slot = slotOf(thread.start()); slot <= slotOf(thread.end()); slot++) {
      busy[slot] += Math.min(1, ofThread[slot]);
      if (ofThread[slot] > ofBusiest[slot]) {
        ofBusiest[slot] = ofThread[slot];
        busiest[slot] = thread;
      }
      ofThread[slot] = 0;
    }
  }

  private void spread(long from, long to, double share) {
    for (int slot = slotOf(from); slot <= slotOf(to); slot++) {
      long overlap = Math.min(to, startOf(slot + 1)) - Math.max(from, startOf(slot));
      ofThread[slot] += share * (double) overlap / (double) slotNanos;
    }
  }

  private List<Stretch> stretches(List<Stretch> path) {
    List<Stretch> stretches = new ArrayList<>();
    int step = 0;
    for (int slot = 0; slot < busy.length; slot++) {
      long start = startOf(slot);
      while (step < path.size() - 1 && path.get(step).end() <= start + slotNanos / 2) {
        step++;
      }
      Life thread = busy[slot] < IDLE ? path.get(step).thread() : busiest[slot];
      if (thread == null || isParallel(slot)) {
        continue;
      }
      for (int count = continued(stretches, thread, start); count > 0; count--) {
        start = stretches.removeLast().start();
      }
      stretches.add(new Stretch(thread, start, startOf(slot + 1)));
    }
    return stretches;
  }

  /** How many of the last stretches become one with a slot: a moment of another thread is none. */
  private int continued(List<Stretch> stretches, Life thread, long start) {
    int size = stretches.size();
    if (size == 0 || stretches.getLast().end() != start) {
      return 0;
    } else if (stretches.getLast().thread().equals(thread)) {
      return 1;
    }
    Stretch other = stretches.getLast();
    Stretch before = stretches.get(Math.max(0, size - 2));
    boolean isMoment =
        before.thread().equals(thread)
            && before.end() == other.start()
            && other.length() <= Math.min(SMOOTHING * slotNanos, before.length() / MOMENT_PART);
    return isMoment ? 2 : 0;
  }

  private boolean isParallel(int slot) {
    int votes = 0;
    for (int i = slot - SMOOTHING; i <= slot + SMOOTHING; i++) {
      votes += busy[Math.clamp(i, 0, busy.length - 1)] >= PARALLEL ? 1 : -1;
    }
    return votes > 0;
  }
}
