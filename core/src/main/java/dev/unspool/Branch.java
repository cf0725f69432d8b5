package dev.unspool;

/** A branch that was taken. Each end is the frame of its function, without inlined ones. */
public final class Branch {
  private final Frame from;
  private final Frame to;
  private final boolean isMispredicted;
  private final int cycles;

  Branch(Frame from, Frame to, boolean isMispredicted, int cycles) {
    this.from = from;
    this.to = to;
    this.isMispredicted = isMispredicted;
    this.cycles = cycles;
  }

  /** Returns the branch instruction. */
  public Frame from() {
    return from;
  }

  /** Returns its target. */
  public Frame to() {
    return to;
  }

  /** Returns whether the processor said that it had mispredicted the branch. */
  public boolean isMispredicted() {
    return isMispredicted;
  }

  /** Returns the cycles since the branch before it; 0 if they were not counted. */
  public int cycles() {
    return cycles;
  }

  @Override
  public String toString() {
    return from + " -> " + to;
  }
}
