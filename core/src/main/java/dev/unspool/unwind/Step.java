package dev.unspool.unwind;

import dev.unspool.stack.End;

/** What one {@link Strategy} makes of a frame. */
sealed interface Step {
  Step PASS = new Pass(End.NO_TABLE);

  /** It has found the caller, and has ruled out the other candidates. */
  record Caller(Registers frame, Evidence evidence) implements Step {}

  /** The stack ends with this frame, whatever a weaker strategy might make of it. */
  record Stop(End end) implements Step {}

  /** It cannot tell. If no other strategy can, the stack ends for this reason. */
  record Pass(End reason) implements Step {}
}
