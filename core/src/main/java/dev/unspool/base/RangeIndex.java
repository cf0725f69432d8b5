package dev.unspool.base;

import java.util.Arrays;

/**
 * Ranges of unsigned addresses, each with a value. They may overlap. A range is known by its slot:
 * its place in the order of their starts, where those that start together stay as they were added.
 */
public final class RangeIndex {
  /** The slot that stands for no range. */
  public static final int NONE = -1;

  // Addresses are kept with the top bit flipped, so that signed comparisons order them.
  private static final long FLIP = Long.MIN_VALUE;

  private final long[] starts;
  private final long[] ends;
  private final long[] values;
  private final long[] reach; // by slot: the highest end of this range and of those before it

  /** Collects ranges in any order. */
  public static final class Builder {
    private long[] starts = new long[16];
    private long[] ends = new long[16];
    private long[] values = new long[16];
    private int size;

    public void add(long start, long end, long value) {
      if (size == starts.length) {
        starts = Arrays.copyOf(starts, 2 * size);
        ends = Arrays.copyOf(ends, 2 * size);
        values = Arrays.copyOf(values, 2 * size);
      }
      starts[size] = start ^ FLIP;
      ends[size] = end ^ FLIP;
      values[size++] = value;
    }

    public int size() {
      return size;
    }

    public RangeIndex build() {
      return new RangeIndex(this);
    }
  }

  private RangeIndex(Builder ranges) {
    int[] order = new int[ranges.size];
    for (int i = 0; i < order.length; i++) {
      order[i] = i;
    }
    sort(order, ranges.starts, 0, order.length, new int[order.length / 2 + 1]);
    starts = new long[order.length];
    ends = new long[order.length];
    values = new long[order.length];
    reach = new long[order.length];
    long highest = Long.MIN_VALUE;
    for (int slot = 0; slot < order.length; slot++) {
      starts[slot] = ranges.starts[order[slot]];
      ends[slot] = ranges.ends[order[slot]];
      values[slot] = ranges.values[order[slot]];
      highest = Math.max(highest, ends[slot]);
      reach[slot] = highest;
    }
  }

  public int size() {
    return starts.length;
  }

  public long start(int slot) {
    return starts[slot] ^ FLIP;
  }

  public long end(int slot) {
    return ends[slot] ^ FLIP;
  }

  public long value(int slot) {
    return values[slot];
  }

  /** The last range that starts at or below the address, wherever it ends. */
  public int floor(long address) {
    int low = 0;
    for (int high = starts.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (starts[middle] <= (address ^ FLIP)) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low - 1;
  }

  /** The last range that holds the address: of nested ones, the innermost. */
  public int find(long address) {
    return findBefore(floor(address) + 1, address);
  }

  /** The next range that holds the address, going back from a slot that {@link #find} gave. */
  public int findBefore(int slot, long address) {
    for (int at = slot - 1; at >= 0 && reach[at] > (address ^ FLIP); at--) {
      if (ends[at] > (address ^ FLIP)) {
        return at;
      }
    }
    return NONE;
  }

  /** Of the ranges that hold the address, the one with the highest value. */
  public int findHighest(long address) {
    int best = find(address);
    for (int slot = best; slot != NONE; slot = findBefore(slot, address)) {
      best = value(slot) > value(best) ? slot : best;
    }
    return best;
  }

  /** A merge sort: stable, linear on sorted input, and small enough to be compiled at once. */
  private static void sort(int[] order, long[] starts, int from, int to, int[] spare) {
    if (to - from < 2) {
      return;
    }
    int middle = (from + to) >>> 1;
    sort(order, starts, from, middle, spare);
    sort(order, starts, middle, to, spare);
    if (starts[order[middle - 1]] <= starts[order[middle]]) {
      return;
    }
    int count = middle - from;
    System.arraycopy(order, from, spare, 0, count);
    for (int left = 0, right = middle, out = from; left < count; out++) {
      boolean takeRight = right < to && starts[order[right]] < starts[spare[left]];
      order[out] = takeRight ? order[right++] : spare[left++];
    }
  }
}
