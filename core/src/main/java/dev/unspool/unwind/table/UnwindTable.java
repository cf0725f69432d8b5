package dev.unspool.unwind.table;

import dev.unspool.base.Extent;
import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.dwarf.frame.Row;
import org.jspecify.annotations.Nullable;

/** One binary's table of one kind. Threads may share it. */
public interface UnwindTable {
  /** Stands in for the row of a function that may have moved to another stack. */
  Row SWITCHES_STACK = new Row.Builder().build(RegisterRule.atCfa(0), false);

  /**
   * The code of the entry for an address, or else of the first entry after it, if it tells that.
   */
  default @Nullable Extent extentFrom(long address) {
    return null;
  }

  /**
   * The row at a virtual address, if the table covers it. Throws {@link dev.unspool.base.Malformed}
   * for a damaged entry.
   */
  @Nullable Row rowAt(long address);

  /** The function, or part of one, that the entry for an address describes, if it tells that. */
  default @Nullable Extent extentAt(long address) {
    return null;
  }

  /** Whether the entry for an address is as an assembler leaves it without any directives. */
  default boolean isBlankAt(long address) {
    return false;
  }
}
