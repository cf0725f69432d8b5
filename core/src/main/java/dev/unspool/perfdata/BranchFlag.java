package dev.unspool.perfdata;

/** The bit-fields of a branch entry, placed as a little-endian machine has them. */
public enum BranchFlag {
  MISPREDICTED(0, 1),
  PREDICTED(1, 1),
  IN_TRANSACTION(2, 1),
  ABORT(3, 1),
  CYCLES(4, 16),
  TYPE(20, 4);

  final int bit;
  final int width;

  BranchFlag(int bit, int width) {
    this.bit = bit;
    this.width = width;
  }
}
