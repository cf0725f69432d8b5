package dev.unspool.base;

import com.carrotsearch.hppc.IntArrayList;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Ranges of unsigned addresses that are laid over each other in order, and which of them was on top
 * at any point of that order.
 *
 * <p>It is a segment tree. The leaves are the stretches between neighbouring bounds, and a range is
 * listed in the few nodes whose leaves make it up. All ranges that hold an address are therefore on
 * the way from its leaf to the root, each list in order, however often the address was reused.
 */
public final class Overlays {
  public static final int NONE = -1;

  private final long[] bounds; // with the top bit flipped, so that signed comparisons order them
  private final @Nullable IntArrayList[] nodes;

  /** The ranges are known by their places in these arrays. */
  public Overlays(long[] starts, long[] ends) {
    long[] all = new long[2 * starts.length];
    for (int i = 0; i < starts.length; i++) {
      all[2 * i] = starts[i] ^ Long.MIN_VALUE;
      all[2 * i + 1] = ends[i] ^ Long.MIN_VALUE;
    }
    Arrays.sort(all);
    int count = 0;
    for (long bound : all) {
      if (count == 0 || all[count - 1] != bound) {
        all[count++] = bound;
      }
    }
    bounds = Arrays.copyOf(all, count);
    nodes = new IntArrayList[2 * count];
    for (int i = 0; i < starts.length; i++) {
      for (int low = leafOf(starts[i]), high = leafOf(ends[i]); low < high; low /= 2, high /= 2) {
        if (low % 2 == 1) {
          list(low++, i);
        }
        if (high % 2 == 1) {
          list(--high, i);
        }
      }
    }
  }

  private void list(int node, int range) {
    IntArrayList ranges = nodes[node];
    if (ranges == null) {
      ranges = new IntArrayList(1);
      nodes[node] = ranges;
    }
    ranges.add(range);
  }

  /** 0 for an address below all bounds. */
  private int leafOf(long address) {
    int found = Arrays.binarySearch(bounds, address ^ Long.MIN_VALUE);
    return found == -1 ? 0 : bounds.length + (found >= 0 ? found : -found - 2);
  }

  /** The last of the first {@code count} ranges that holds the address, or {@link #NONE}. */
  public int top(long address, int count) {
    int top = NONE;
    for (int node = leafOf(address); node > 0; node /= 2) {
      IntArrayList ranges = nodes[node];
      if (ranges != null) {
        int found = Arrays.binarySearch(ranges.buffer, 0, ranges.size(), count);
        int before = (found >= 0 ? found : -found - 1) - 1;
        top = before < 0 ? top : Math.max(top, ranges.get(before));
      }
    }
    return top;
  }
}
