package dev.unspool.profile;

import com.carrotsearch.hppc.ByteArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.Arrays;

/**
 * Stretches of one thread's time, each with a state, in order and without overlaps. An interval
 * holds its start and not its end. Times are nanoseconds on the recording's clock.
 */
public final class Intervals {
  private static final ThreadState[] STATES = ThreadState.values();

  private final LongArrayList starts = new LongArrayList(0);
  private final LongArrayList ends = new LongArrayList(0);
  private final ByteArrayList states = new ByteArrayList(0);

  /** Leaves out what lies before the end of the last one, and joins one that continues that. */
  void add(long start, long end, ThreadState state) {
    int last = size() - 1;
    long from = last < 0 ? start : Math.max(start, end(last));
    if (from >= end) {
      return;
    } else if (last >= 0 && from == end(last) && state == state(last)) {
      ends.set(last, end);
      return;
    }
    starts.add(from);
    ends.add(end);
    states.add((byte) state.ordinal());
  }

  public int size() {
    return starts.size();
  }

  public long start(int interval) {
    return starts.get(interval);
  }

  public long end(int interval) {
    return ends.get(interval);
  }

  public ThreadState state(int interval) {
    return STATES[states.get(interval)];
  }

  /** The first interval that ends after a time, or {@link #size} if none does. */
  public int firstAfter(long time) {
    int found = Arrays.binarySearch(ends.buffer, 0, size(), time);
    return found < 0 ? -found - 1 : found + 1;
  }

  /** The nanoseconds in one state between two times. */
  public long timeIn(ThreadState state, long from, long to) {
    long sum = 0;
    for (int i = firstAfter(from); from < to && i < size() && start(i) < to; i++) {
      sum += state(i) == state ? Math.min(to, end(i)) - Math.max(from, start(i)) : 0;
    }
    return sum;
  }
}
