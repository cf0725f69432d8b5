package dev.unspool.pipeline.join;

import dev.unspool.unwind.Frames;

/** The user frames of one stack, as joining compares them. */
public final class UserStack {
  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  private Frames frames;
  private int inner;
  private int outer;
  private long leaf;

  public UserStack(Frames frames, int inner, int outer, long leaf) {
    this.frames = frames;
    set(frames, inner, outer, leaf);
  }

  /** {@code leaf} stands for the sampled address, which would seldom be seen twice. */
  public UserStack set(Frames columns, int first, int last, long leafFunction) {
    frames = columns;
    inner = first;
    outer = last;
    leaf = leafFunction;
    return this;
  }

  int depth() {
    return outer - inner + 1;
  }

  long leaf() {
    return leaf;
  }

  /** Frames count from the sampled one. */
  long stackPointer(int frame) {
    return frames.stackPointer(inner + frame);
  }

  /** The frame's address, and in the lowest bit whether that is a return address. */
  long step(int frame) {
    return frame == 0
        ? leaf << 1
        : frames.address(inner + frame) << 1 | (frames.isReturn(inner + frame) ? 1 : 0);
  }

  /** A hash of the frames in which direct recursion counts once. */
  long shape() {
    long hash = 0;
    for (int frame = 0; frame < depth(); frame++) {
      hash = frame > 0 && step(frame) == step(frame - 1) ? hash : hash * GOLDEN_RATIO + step(frame);
    }
    return hash;
  }

  /** What tells the frame from the others of its thread. */
  long place(int frame) {
    return stackPointer(frame) * GOLDEN_RATIO + step(frame);
  }
}
