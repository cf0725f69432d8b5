package dev.unspool.view.report;

import dev.unspool.elf.Binary;
import dev.unspool.profile.Functions;
import dev.unspool.symbol.Symbol;
import org.jspecify.annotations.Nullable;

/**
 * A place in the code: one level of a frame, which is a function or one that is inlined into it.
 *
 * @param frame {@link #NO_FRAME} for the root of cut stacks
 * @param level 0 for the innermost inlined function
 * @param symbol of the physical function
 * @param function its number in {@link Functions}, and {@code host} that of the physical function
 */
record ReportSite(
    int frame,
    int level,
    long address,
    @Nullable Symbol symbol,
    int function,
    int host,
    boolean isInlined,
    Binary binary) {
  static final int NO_FRAME = -1;

  boolean isKernel() {
    return binary.kind().isKernel() || address < 0;
  }

  /** Of the physical function; 0 if it is unknown. */
  long size() {
    return symbol == null ? 0 : symbol.size();
  }
}
