package dev.unspool.dwarf.frame;

import dev.unspool.base.Extent;
import dev.unspool.base.Malformed;
import dev.unspool.base.RangeIndex;
import dev.unspool.dwarf.frame.FrameSection.Fde;
import org.jspecify.annotations.Nullable;

/** The functions of a section that has no sound header, found by reading every entry. */
final class ScannedIndex {
  private final FrameSection section;
  private final RangeIndex index; // each value is the offset of an entry

  ScannedIndex(FrameSection section) {
    this.section = section;
    RangeIndex.Builder found = new RangeIndex.Builder();
    try {
      for (int offset = 0; offset < section.size(); offset = section.next(offset)) {
        Fde fde = soundFde(offset);
        // A linker leaves the entries of discarded functions in place, at address 0.
        if (fde != null && fde.start() != 0 && fde.size() != 0) {
          found.add(fde.start(), fde.start() + fde.size(), offset);
        }
      }
    } catch (Malformed cut) {
      // The entries before the damage still serve.
    }
    index = found.build();
  }

  @Nullable Fde find(long address) {
    int slot = index.floor(address);
    while (slot > 0 && index.start(slot - 1) == index.start(slot)) {
      slot--;
    }
    Fde fde = slot == RangeIndex.NONE ? null : section.fdeAt(index.value(slot));
    return fde != null && fde.covers(address) ? fde : null;
  }

  @Nullable Extent extentAfter(long address) {
    int slot = index.floor(address) + 1;
    return slot < index.size() ? new Extent(index.start(slot), index.end(slot)) : null;
  }

  private @Nullable Fde soundFde(int offset) {
    try {
      return section.fdeAt(offset);
    } catch (Malformed damaged) {
      return null;
    }
  }
}
