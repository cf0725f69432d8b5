package dev.unspool.record.step;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.unspool.linux.Proc;

/**
 * How much of their time the recorded threads spend queueing for a CPU. On a busy machine every
 * step queues too, and to charge all of that would make the budget far stricter than it says.
 */
final class Contention {
  /** The weight that the past keeps at each new observation. */
  private static final double FADING = 0.95;

  private static final int MOST_THREADS = 4096;

  /**
   * A thread's nanoseconds on a CPU and in the queue. Both are 0 where the kernel does not tell.
   */
  record Times(long running, long queueing) {
    static Times of(int tid) {
      String[] numbers = Proc.text("/proc/" + tid + "/schedstat").split(" ", -1);
      return numbers.length < 2
          ? new Times(0, 0)
          : new Times(Long.parseLong(numbers[0]), Long.parseLong(numbers[1]));
    }
  }

  private final IntObjectHashMap<Times> atRelease = new IntObjectHashMap<>();
  private double running;
  private double queueing;

  /** Only the time between two attempts counts, in which the thread was left alone. */
  void observe(int tid, Times before, Times after) {
    if (atRelease.size() == MOST_THREADS) {
      atRelease.clear();
    }
    Times last = atRelease.put(tid, after);
    if (last != null && before.running() > last.running() && before.queueing() >= last.queueing()) {
      running = FADING * running + (double) (before.running() - last.running());
      queueing = FADING * queueing + (double) (before.queueing() - last.queueing());
    }
  }

  /** The running that a thread misses while it is held for so long. */
  long missed(long heldNanos) {
    return running == 0 ? heldNanos : (long) ((double) heldNanos * running / (running + queueing));
  }
}
