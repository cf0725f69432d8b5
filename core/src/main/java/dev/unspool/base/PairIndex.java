package dev.unspool.base;

import com.carrotsearch.hppc.sorting.IndirectSort;
import java.util.Arrays;

/** Numbers each distinct pair of an int and a long, from 0 upward, without allocating for one. */
public final class PairIndex {
  private int[] firsts = new int[256];
  private long[] seconds = new long[256];
  private int[] slots = new int[512]; // a pair's number plus one, or 0 where free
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
    return slots[slot] != 0 ? slots[slot] - 1 : add(slot, first, second);
  }

  /** The number of this pair, or -1. */
  public int find(int first, long second) {
    return slots[slotOf(first, second)] - 1;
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
    int mask = slots.length - 1;
    long hash = (second + first * 0xc2b2ae3d27d4eb4fL) * 0x9e3779b97f4a7c15L;
    for (int slot = (int) (hash >>> 33) & mask; ; slot = (slot + 1) & mask) {
      int number = slots[slot] - 1;
      if (number < 0 || (seconds[number] == second && firsts[number] == first)) {
        return slot;
      }
    }
  }

  private int add(int slot, int first, long second) {
    firsts[size] = first;
    seconds[size] = second;
    slots[slot] = ++size;
    if (size == firsts.length) {
      grow();
    }
    return size - 1;
  }

  private void grow() {
    firsts = Arrays.copyOf(firsts, 2 * size);
    seconds = Arrays.copyOf(seconds, 2 * size);
    slots = new int[4 * size];
    for (int number = 0; number < size; number++) {
      slots[slotOf(firsts[number], seconds[number])] = number + 1;
    }
  }
}
