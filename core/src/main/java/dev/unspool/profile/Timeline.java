package dev.unspool.profile;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;

/**
 * The single samples behind a {@link Profile}, in the order in which they came. For a wait, the
 * time and the period are a moment and a duration.
 */
public final class Timeline {
  private final LongArrayList times = new LongArrayList();
  private final IntArrayList rows = new IntArrayList();
  private final LongArrayList periods = new LongArrayList();

  public void add(long time, int row, long period) {
    times.add(time);
    rows.add(row);
    periods.add(period);
  }

  public int size() {
    return rows.size();
  }

  /** In nanoseconds. */
  public long time(int sample) {
    return times.get(sample);
  }

  public int row(int sample) {
    return rows.get(sample);
  }

  public long period(int sample) {
    return periods.get(sample);
  }
}
