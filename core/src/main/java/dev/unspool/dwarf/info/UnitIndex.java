package dev.unspool.dwarf.info;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongHashSet;
import dev.unspool.base.Cursor;
import dev.unspool.base.Lazy;
import dev.unspool.base.Malformed;
import dev.unspool.base.RangeIndex;
import java.util.List;

/**
 * Which unit an address belongs to. {@code .debug_aranges} answers without touching the units, but
 * clang leaves it out, so in one program it may cover all, some or none of them. The roots of the
 * rest are read when it first has no answer.
 */
final class UnitIndex {
  static final long NONE = -1;

  private final DwarfFile file;
  private final LongHashSet listedUnits = new LongHashSet();

  // Each value is a unit's offset, negated: where units share code, the linker kept the first's.
  private final RangeIndex listed;
  private final Lazy<RangeIndex> unlisted = new Lazy<>(this::readRoots);

  UnitIndex(DwarfFile file) {
    this.file = file;
    Ranges ranges = new Ranges(file);
    try {
      for (Cursor in = file.section(DwarfFile.ARANGES).from(0); in.hasRemaining(); ) {
        readSet(in, ranges);
      }
    } catch (Malformed damaged) {
      // The units that are not listed by now will be found by their roots.
    }
    listed = ranges.index();
  }

  /** The offset of the unit, or {@link #NONE}. */
  long unitAt(long address) {
    RangeIndex index = listed;
    int slot = index.findHighest(address);
    if (slot == RangeIndex.NONE) {
      index = unlisted.get();
      slot = index.findHighest(address);
    }
    return slot == RangeIndex.NONE ? NONE : -index.value(slot);
  }

  /** The offsets of all units that claim an address. */
  LongArrayList unitsAt(long address) {
    LongArrayList units = new LongArrayList();
    for (RangeIndex index : List.of(listed, unlisted.get())) {
      for (int slot = index.find(address);
          slot != RangeIndex.NONE;
          slot = index.findBefore(slot, address)) {
        units.add(-index.value(slot));
      }
    }
    return units;
  }

  private void readSet(Cursor in, Ranges ranges) {
    int start = in.position();
    int offsetSize = UnitEncoding.readOffsetSize(in);
    Cursor set = in.take(in.seek(in.position() - offsetSize).unsigned(offsetSize));
    long unit = set.skip(2).unsigned(offsetSize);
    int size = set.u8();
    if (size == 0 || set.u8() != 0) {
      throw new Malformed("address ranges have segments, or no size");
    }
    set.skip(Math.floorMod(start - set.position(), 2 * size));
    // A pair of zeros ends a set, but discarded code leaves such pairs in the middle too.
    while (set.remaining() >= 2 * size) {
      long address = set.unsigned(size);
      long length = set.unsigned(size);
      if (length != 0) {
        ranges.add(address, address + length, -unit);
        listedUnits.add(unit);
      }
    }
  }

  private RangeIndex readRoots() {
    Ranges ranges = new Ranges(file);
    try {
      for (long at = 0; at < file.section(DwarfFile.INFO).size(); at = file.after(at)) {
        if (!listedUnits.contains(at)) {
          readRoot(at, ranges);
        }
      }
    } catch (Malformed damaged) {
      file.report(damaged); // Without its length, nothing says where the next unit starts.
    }
    return ranges.index();
  }

  private void readRoot(long unit, Ranges ranges) {
    try {
      ranges.add(file.unit(unit).root(), -unit);
    } catch (Malformed unreadable) {
      file.report(unreadable); // Each unit stands alone, so the others may be readable.
    }
  }
}
