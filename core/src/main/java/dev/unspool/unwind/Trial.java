package dev.unspool.unwind;

import dev.unspool.stack.End;
import org.jspecify.annotations.Nullable;

/**
 * How a walk went on from a doubtful caller.
 *
 * @param steps the callers that it found, each with a call that fits the frame below
 * @param end null if it was long enough
 * @param isContradicted a table or the code has shown that it cannot be the true stack
 */
record Trial(int steps, @Nullable End end, boolean isContradicted) {
  static final int FEW_STEPS = 3;

  /** So many sound frames count as much as a root. */
  static final int MANY_STEPS = 24;

  /** Whether it found something in the caller's favour, or the sample has no more to tell. */
  boolean goesOn() {
    return !isContradicted && (steps > 0 || isAtLimit());
  }

  /** Whether it led to a root, or as far towards one as the sample allows. */
  boolean reachesRoot() {
    return !isContradicted
        && (end == null || end == End.ROOT || (isAtLimit() && steps >= FEW_STEPS));
  }

  private boolean isAtLimit() {
    return end == null
        || end == End.ROOT
        || end == End.DUMP_EXHAUSTED
        || end == End.NO_BINARY
        || end == End.WRONG_BINARY;
  }
}
