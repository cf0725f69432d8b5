package dev.unspool.base;

import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.Arrays;

/** Numbers each distinct pair of an int and a long, from 0 upward, without allocating for one. */
public final class PairIndex {
  public static final int ABSENT = -1;

  private static final int FREE = 0;

  /**
   * The pairs that an index had at one moment. Any thread can read it while the index grows, since
   * a slot that is filled never changes, and a slot of a later pair reads as a free one.
   */
  public static final class Snapshot {
    private final long[] slots;
    private final int size;

    private Snapshot(long[] slots, int size) {
      this.slots = slots;
      this.size = size;
    }

    /** The number of this pair, or {@link #ABSENT}. */
    public int find(int first, long second) {
      int mask = slots.length - 2;
      for (int slot = hash(first, second) & mask; ; slot = (slot + 2) & mask) {
        long tag = slots[slot + 1];
        int number = (int) tag - 1;
        if (number < 0 || number >= size) {
          return ABSENT;
        } else if (slots[slot] == second && (int) (tag >> 32) == first) {
          return number;
        }
      }
    }
  }

  private int[] firsts = new int[256];
  private long[] seconds = new long[256];

  // A slot is two words, so that a look-up misses the cache once: the pair's second, and its first
  // above its number plus one.
  private long[] slots = new long[2 * 512];
  private int size;

  public int size() {
    return size;
  }

  public int first(int number) {
    return firsts[number];
  }

  public long second(int number) {
    return seconds[number];
  }

  /** The number of this pair, which is {@link #size} before the call if the pair is new. */
  public int intern(int first, long second) {
    int slot = slotOf(first, second);
    return slots[slot + 1] != FREE ? (int) slots[slot + 1] - 1 : add(slot, first, second);
  }

  public Snapshot snapshot() {
    return new Snapshot(slots, size);
  }

  /** The number of this pair, or {@link #ABSENT}. */
  public int find(int first, long second) {
    return (int) slots[slotOf(first, second) + 1] - 1;
  }

  /** The numbers of all pairs, in the order of the pairs. */
  public int[] sorted() {
    return IndirectSort.mergesort(
        0,
        size,
        (a, b) ->
            firsts[a] != firsts[b]
                ? Integer.compare(firsts[a], firsts[b])
                : Long.compare(seconds[a], seconds[b]));
  }

  private int slotOf(int first, long second) {
    long[] words = slots;
    int mask = words.length - 2;
    for (int slot = hash(first, second) & mask; ; slot = (slot + 2) & mask) {
      long tag = words[slot + 1];
      if (tag == FREE || (words[slot] == second && (int) (tag >> 32) == first)) {
        return slot;
      }
    }
  }

  private static int hash(int first, long second) {
    return (int) (((second + first * 0xc2b2ae3d27d4eb4fL) * 0x9e3779b97f4a7c15L) >>> 33);
  }

  private int add(int slot, int first, long second) {
    firsts[size] = first;
    seconds[size] = second;
    fill(slot, size++);
    if (size == firsts.length) {
      grow();
    }
    return size - 1;
  }

  private void fill(int slot, int number) {
    slots[slot] = seconds[number];
    slots[slot + 1] = (long) firsts[number] << 32 | (number + 1);
  }

  private void grow() {
    firsts = Arrays.copyOf(firsts, 2 * size);
    seconds = Arrays.copyOf(seconds, 2 * size);
    slots = new long[8 * size];
    for (int number = 0; number < size; number++) {
      fill(slotOf(firsts[number], seconds[number]), number);
    }
  }
}
