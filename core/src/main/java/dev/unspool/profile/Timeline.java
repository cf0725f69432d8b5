package dev.unspool.profile;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The single samples behind a {@link Profile}, in the order in which they came.
 *
 * <p>Most are instants, whose start is their end. A wait lasts from its start to its end, and so
 * does time that was not sampled; the period of such a sample is spread evenly between the two.
 * Times are in nanoseconds.
 */
public final class Timeline {
  private final LongArrayList starts = new LongArrayList();
  private final LongArrayList ends = new LongArrayList();
  private final IntArrayList rows = new IntArrayList();
  private final LongArrayList periods = new LongArrayList();
  private long first = Long.MAX_VALUE;
  private long last = Long.MIN_VALUE;
  private @Nullable ThreadLog threads;

  /** Takes a stretch of a sample, and its share of the period. */
  public interface Parts {
    void accept(long from, long to, long period);
  }

  /** An instant. */
  public void add(long time, int row, long period) {
    add(time, time, row, period);
  }

  public void add(long start, long end, int row, long period) {
    first = Math.min(first, start);
    last = Math.max(last, end);
    starts.add(start);
    ends.add(end);
    rows.add(row);
    periods.add(period);
  }

  /**
   * How much of a period that is spread from {@code start} to {@code end} lies before a time. The
   * part between two times is the difference, so parts add up to the whole.
   */
  public static long partBefore(long time, long start, long end, long period) {
    if (time >= end || time <= start) {
      return time >= end ? period : 0;
    }
    long length = end - start;
    return period == length
        ? time - start
        : Math.round((double) period * (double) (time - start) / (double) length);
  }

  public int size() {
    return rows.size();
  }

  public long start(int sample) {
    return starts.get(sample);
  }

  /** This is the time that a recording gives it. */
  public long end(int sample) {
    return ends.get(sample);
  }

  /** The earliest start; {@link Long#MAX_VALUE} if there are no samples. */
  public long first() {
    return first;
  }

  /** The latest end; {@link Long#MIN_VALUE} if there are no samples. */
  public long last() {
    return last;
  }

  public int row(int sample) {
    return rows.get(sample);
  }

  public long period(int sample) {
    return periods.get(sample);
  }

  /** The part of its period from one time up to, but without, another. */
  public long periodBetween(int sample, long from, long to) {
    long start = start(sample);
    long end = end(sample);
    long period = period(sample);
    if (start == end) {
      return from <= end && end < to ? period : 0;
    }
    return partBefore(to, start, end, period) - partBefore(from, start, end, period);
  }

  /** {@code nextCut} takes the start of a part to a later time, at which it ends. */
  public void split(int sample, LongUnaryOperator nextCut, Parts parts) {
    long from = start(sample);
    do {
      long to = Math.min(end(sample), nextCut.applyAsLong(from));
      parts.accept(from, to, from == to ? period(sample) : periodBetween(sample, from, to));
      from = to;
    } while (from < end(sample));
  }

  /** What {@link ThreadStates} is made from, if the input had more than samples. */
  @Nullable ThreadLog threads() {
    return threads;
  }

  public void setThreads(@Nullable ThreadLog log) {
    threads = log;
  }
}
