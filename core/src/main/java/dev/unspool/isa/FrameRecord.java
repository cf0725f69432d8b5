package dev.unspool.isa;

/** Where a function that keeps a frame pointer has the saved one and the return address. */
public enum FrameRecord {
  /** Compilers do not agree on a layout. */
  NONE,
  /** Right below the caller's frame, so the record also gives the caller's stack pointer. */
  AT_TOP,
  ANYWHERE
}
