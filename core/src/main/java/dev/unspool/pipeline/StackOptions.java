package dev.unspool.pipeline;

/**
 * How stacks are made.
 *
 * @param maxDepth the most physical frames in a stack, whatever its event allows; 0 for no stacks
 * @param join complete a stack that outran its dump from an earlier one of its thread
 * @param strict end each stack before its first inferred frame
 * @param stitch complete a stack that outran the processor's record of calls likewise
 * @param cutsBranches keep no more of a branch stack than its event asked for
 */
public record StackOptions(
    int maxDepth, boolean join, boolean strict, boolean stitch, boolean cutsBranches) {
  /** Far above any real stack: 8 MB of the smallest frames are half as many. */
  public static final int UNLIMITED = 1 << 20;

  public static final StackOptions WHOLE = new StackOptions(UNLIMITED, false, false);
  public static final StackOptions NONE = WHOLE.withoutCallers();

  public StackOptions(int maxDepth, boolean join, boolean strict) {
    this(maxDepth, join, strict, false, false);
  }

  /** For a reader that needs at most the sampled instruction and the branches. */
  public StackOptions withoutCallers() {
    return new StackOptions(0, false, false, false, cutsBranches);
  }
}
