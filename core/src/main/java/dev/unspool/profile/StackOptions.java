package dev.unspool.profile;

/**
 * How stacks are made.
 *
 * @param maxDepth the most physical frames in a stack, whatever its event allows; 0 for no stacks
 * @param join complete a stack that outran its dump from an earlier one of its thread
 * @param strict end each stack before its first inferred frame
 */
public record StackOptions(int maxDepth, boolean join, boolean strict) {
  /** Far above any real stack: 8 MB of the smallest frames are half as many. */
  public static final int UNLIMITED = 1 << 20;

  public static final StackOptions WHOLE = new StackOptions(UNLIMITED, false, false);
  public static final StackOptions NONE = new StackOptions(0, false, false);
}
