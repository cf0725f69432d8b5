package dev.unspool.perfdata;

import java.nio.ByteOrder;

/** The bit-fields of a branch entry, placed as a little-endian machine has them. */
public enum BranchFlag {
  MISPREDICTED(0, 1),
  PREDICTED(1, 1),
  IN_TRANSACTION(2, 1),
  ABORT(3, 1),
  CYCLES(4, 16),
  TYPE(20, 4),
  SPECULATION(24, 2),
  /** Holds where {@link #TYPE} has its highest value. */
  EXTENDED_TYPE(26, 4),
  /** Set by perf alone, in branches that it has made from a trace. */
  NOT_TAKEN(33, 1);

  /** A value of {@link #SPECULATION}. */
  public static final int WRONG_PATH = 1;

  private static final String[] TYPES =
      ",COND,UNCOND,IND,CALL,IND_CALL,RET,SYSCALL,SYSRET,COND_CALL,COND_RET,ERET,IRQ,SERROR,NO_TX,"
          .split(",", -1);

  final int bit;
  final int width;

  BranchFlag(int bit, int width) {
    this.bit = bit;
    this.width = width;
  }

  /** perf's name for a value of {@link #TYPE}. It is empty for an unknown or extended one. */
  public static String typeName(int type) {
    return TYPES[type];
  }

  /** A value of this field, at its place in an entry's word of flags. */
  public long placed(long value, ByteOrder order) {
    return (value & ((1L << width) - 1)) << shift(order);
  }

  int shift(ByteOrder order) {
    return order == ByteOrder.LITTLE_ENDIAN ? bit : Long.SIZE - bit - width;
  }

  /** Its value in what {@link SampleRecord#branchOutcome} gives. */
  public int in(int outcome) {
    return outcome >>> bit & ((1 << width) - 1);
  }
}
