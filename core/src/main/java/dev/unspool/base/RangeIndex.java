package dev.unspool.base;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Ranges of unsigned addresses, each with a value. They may overlap. A range is known by its slot:
 * its place in the order of their starts, where those that start together stay as they were added.
 */
public final class RangeIndex {
  /** The slot that stands for no range. */
  public static final int NONE = -1;

  // Addresses are kept with the top bit flipped, so that signed comparisons order them.
  private static final long FLIP = Long.MIN_VALUE;

  private static final int MIN_DIGIT_BITS = 4;
  private static final int MAX_DIGIT_BITS = 13;

  private final long[] starts;
  private final long[] ends;
  private final long[] values;
  private final long[] reach; // by slot: the highest end of this range and of those before it

  /** Collects ranges in any order. */
  public static final class Builder {
    private long[] starts;
    private long[] ends;
    private long[] values;
    private int size;
    private boolean isSorted = true;
    private long varyingBits; // of the starts

    public Builder() {
      this(8);
    }

    public Builder(int expected) {
      starts = new long[Math.max(1, expected)];
      ends = new long[starts.length];
      values = new long[starts.length];
    }

    public void add(long start, long end, long value) {
      if (size == starts.length) {
        starts = Arrays.copyOf(starts, 2 * size);
        ends = Arrays.copyOf(ends, 2 * size);
        values = Arrays.copyOf(values, 2 * size);
      }
      starts[size] = start ^ FLIP;
      isSorted &= size == 0 || starts[size - 1] <= starts[size];
      varyingBits |= starts[0] ^ starts[size];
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
    int[] order = ranges.isSorted ? null : order(ranges);
    starts = pick(ranges.starts, order, ranges.size);
    ends = pick(ranges.ends, order, ranges.size);
    values = pick(ranges.values, order, ranges.size);
    reach = runningMaximum(ends);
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

  /**
   * A radix sort of the ranges' numbers by their starts, which is stable. Each loop is a method of
   * its own, so that the JIT compiles little, and only once.
   */
  private static int[] order(Builder ranges) {
    int log = Integer.SIZE - Integer.numberOfLeadingZeros(ranges.size);
    int bits = Math.clamp(log - 1, MIN_DIGIT_BITS, MAX_DIGIT_BITS);
    int[] order = null;
    int[] spare = null;
    long left = ranges.varyingBits;
    do {
      int shift = Long.numberOfTrailingZeros(left);
      int[] places = new int[1 << bits];
      count(ranges.starts, ranges.size, shift, places);
      accumulate(places);
      int[] sorted = spare != null ? spare : new int[ranges.size];
      distribute(ranges.starts, order, shift, places, sorted);
      spare = order;
      order = sorted;
      left &= ~((places.length - 1L) << shift);
    } while (left != 0);
    return order;
  }

  private static void count(long[] starts, int size, int shift, int[] counts) {
    for (int i = 0; i < size; i++) {
      counts[(int) ((starts[i] ^ FLIP) >>> shift) & (counts.length - 1)]++;
    }
  }

  private static void accumulate(int[] counts) {
    for (int digit = 1; digit < counts.length; digit++) {
      counts[digit] += counts[digit - 1];
    }
  }

  private static void distribute(
      long[] starts, int @Nullable [] order, int shift, int[] ends, int[] sorted) {
    for (int i = sorted.length - 1; i >= 0; i--) {
      int range = order == null ? i : order[i];
      sorted[--ends[(int) ((starts[range] ^ FLIP) >>> shift) & (ends.length - 1)]] = range;
    }
  }

  private static long[] pick(long[] column, int @Nullable [] order, int size) {
    if (order == null) {
      return Arrays.copyOf(column, size);
    }
    long[] picked = new long[size];
    for (int slot = 0; slot < size; slot++) {
      picked[slot] = column[order[slot]];
    }
    return picked;
  }

  /** The same array where it only rises, as it does unless ranges are nested. */
  private static long[] runningMaximum(long[] ends) {
    int slot = 1;
    while (slot < ends.length && ends[slot - 1] <= ends[slot]) {
      slot++;
    }
    long[] highest = slot < ends.length ? ends.clone() : ends;
    for (; slot < ends.length; slot++) {
      highest[slot] = Math.max(highest[slot - 1], highest[slot]);
    }
    return highest;
  }
}
