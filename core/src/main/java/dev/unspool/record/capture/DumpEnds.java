package dev.unspool.record.capture;

/**
 * Tells, without unwinding, which dumps may lack a part of their stack. One that reaches as far up
 * as an earlier one of its thread did is whole if that one was.
 */
final class DumpEnds {
  private static final int SLOTS = 1 << 12;

  /** An end that is further off is on another stack. */
  private static final long NEAR = 1 << 16;

  private final int[] threads = new int[SLOTS];

  /** Where the kernel last came to a page that it could not read: mostly the stack's top. */
  private final long[] tops = new long[SLOTS];

  private final long[] lowestFullEnds = new long[SLOTS];

  // The pipeline's thread writes these. To see one late does no harm.
  private final int[] outrun = new int[SLOTS];

  /**
   * @param end the address after the last byte that the kernel copied
   * @param isFull whether it copied as much as it was asked to
   */
  boolean mayBeCut(int tid, long end, boolean isFull) {
    int slot = tid & (SLOTS - 1);
    if (threads[slot] != tid) {
      threads[slot] = tid;
      tops[slot] = 0;
      lowestFullEnds[slot] = 0;
    }
    if (!isFull) {
      boolean isNew = end != tops[slot];
      tops[slot] = end;
      return isNew;
    }
    long above = end - lowestFullEnds[slot];
    if (above >= 0 && above <= NEAR) {
      return outrun[slot] == tid;
    }
    lowestFullEnds[slot] = end;
    return true;
  }

  /** Hears that a dump of this thread was too short. Any full one may be so from now on. */
  void outran(int tid) {
    outrun[tid & (SLOTS - 1)] = tid;
  }
}
