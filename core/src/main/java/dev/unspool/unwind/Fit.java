package dev.unspool.unwind;

/** How well the call before a return address explains the frame below it. */
enum Fit {
  /** The code rules it out. */
  NONE,
  /** The call is computed, or leads to a jump that is. */
  POSSIBLE,
  CERTAIN
}
