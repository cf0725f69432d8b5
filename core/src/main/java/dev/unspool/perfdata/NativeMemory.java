package dev.unspool.perfdata;

import java.lang.ref.Cleaner;

/** zstd keeps its state outside the heap, and never frees it unasked. */
final class NativeMemory {
  /** For a recording that is dropped before its end. */
  static final Cleaner CLEANER = Cleaner.create();

  private NativeMemory() {}
}
