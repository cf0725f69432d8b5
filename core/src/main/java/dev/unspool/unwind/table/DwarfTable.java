package dev.unspool.unwind.table;

import dev.unspool.base.Extent;
import dev.unspool.dwarf.frame.FrameTable;
import dev.unspool.dwarf.frame.Row;
import org.jspecify.annotations.Nullable;

/** Call frame information, whose rows need no lowering. */
record DwarfTable(FrameTable frames) implements Table {
  static @Nullable Table of(@Nullable FrameTable frames) {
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
