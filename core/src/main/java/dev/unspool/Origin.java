package dev.unspool;

/** How a frame was found. Later releases may add ways. */
public enum Origin {
  /** It is the sampled instruction, or an entry of a chain that the kernel or another tool made. */
  SAMPLED,
  /** By an unwind table, or the fixed layout of a signal frame. */
  TABLE,
  /** By the frame pointer, where no table covers the frame below. */
  FRAME_POINTER,
  /** By following the instructions of the function below, where no table covers it. */
  ANALYSED,
  /** In the processor's record of calls. */
  BRANCH_RECORD,
  /** In an earlier, whole stack of the same thread. */
  JOINED,
  /** In the live stack, read a moment after the sample. */
  READ_LATER;

  /** Returns whether neither the sample, the processor nor a table vouches for the frame. */
  public boolean isInferred() {
    return dev.unspool.stack.Origin.valueOf(name()).isInferred();
  }

  static Origin of(dev.unspool.stack.Origin inner) {
    return valueOf(inner.name());
  }
}
