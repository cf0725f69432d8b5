package dev.unspool.dwarf.info;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.elf.SectionData;

/** How a unit writes its values. {@code offsetSize} is 8 in the 64-bit format, and else 4. */
record UnitEncoding(int version, int offsetSize, int addressSize) {
  private static final long WIDE_FORMAT = 0xffffffffL;
  private static final int LONGEST_LENGTH = 12;

  UnitEncoding {
    if (version < 2 || version > 6) { // compilers give the draft of 6 the layout of 5
      throw new Unsupported("DWARF version " + version);
    }
  }

  /** The size of what starts at this offset with its own length, that length included. */
  static long extent(SectionData section, long offset) {
    long available = section.size() - offset;
    Cursor in = new Cursor(section.window(offset, Math.min(LONGEST_LENGTH, available)));
    long length = in.u32();
    length = length == WIDE_FORMAT ? in.u64() : length;
    if (length < 0 || length > available - in.position()) {
      throw new Malformed("the unit at offset " + offset + " is longer than its section");
    }
    return in.position() + length;
  }

  /** Passes a length, and gives the size of offsets that it announces. */
  static int readOffsetSize(Cursor in) {
    if (in.u32() != WIDE_FORMAT) {
      return 4;
    }
    in.skip(8);
    return 8;
  }
}
