package dev.unspool.unwind.table;

import dev.unspool.base.Extent;
import dev.unspool.dwarf.frame.CfiTable;
import dev.unspool.dwarf.frame.Row;
import org.jspecify.annotations.Nullable;

/** Call frame information, whose rows need no lowering. */
record DwarfTable(CfiTable frames) implements UnwindTable {
  static @Nullable UnwindTable of(@Nullable CfiTable frames) {
    return frames == null ? null : new DwarfTable(frames);
  }

  @Override
  public @Nullable Extent extentFrom(long address) {
    return frames.extentFrom(address);
  }

  @Override
  public @Nullable Row rowAt(long address) {
    return frames.rowAt(address);
  }

  @Override
  public @Nullable Extent extentAt(long address) {
    return frames.extentAt(address);
  }

  @Override
  public boolean isBlankAt(long address) {
    return frames.isBlankAt(address);
  }
}
