package dev.unspool.record.capture;

/**
 * Tells, without unwinding, which dumps may lack a part of their stack. One is taken to be whole if
 * the kernel stopped short where it did the last time, as it does at the top of a stack.
 */
final class DumpEnds {
  private static final int SLOTS = 1 << 12;

  private final long[] tops = new long[SLOTS];

  /**
   * @param end the address after the last byte that the kernel copied
   * @param isFull whether it copied as much as it was asked to
   */
  boolean mayBeCut(int tid, long end, boolean isFull) {
    int slot = tid & (SLOTS - 1);
    boolean isKnownTop = !isFull && end == tops[slot];
    tops[slot] = isFull ? tops[slot] : end;
    return !isKnownTop;
  }
}
