package dev.unspool.dwarf.frame;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;

/** The {@code DW_EH_PE} encodings of addresses. */
final class Pointers {
  static final int ABSOLUTE = 0x00;

  private static final int FORM = 0x0f;
  private static final int BASE = 0xf0;
  private static final int PC_RELATIVE = 0x10;

  private Pointers() {}

  /** {@code origin} is the address of the cursor's position 0. */
  static long read(Cursor in, int encoding, int wordSize, long origin) {
    long base =
        switch (encoding & BASE) {
          case ABSOLUTE -> 0;
          case PC_RELATIVE -> origin + in.position();
          default -> throw unknown(encoding);
        };
    long pointer = base + number(in, encoding, wordSize);
    return wordSize == Integer.BYTES ? pointer & 0xffffffffL : pointer;
  }

  /** The stored number, to which no base is added. */
  static long number(Cursor in, int encoding, int wordSize) {
    return switch (encoding & FORM) {
      case 0x0, 0x8 -> in.unsigned(wordSize);
      case 0x1 -> in.uleb();
      case 0x2 -> in.u16();
      case 0x3 -> in.u32();
      case 0x4, 0xc -> in.u64();
      case 0x9 -> in.sleb();
      case 0xa -> in.s16();
      case 0xb -> in.s32();
      default -> throw unknown(encoding);
    };
  }

  private static Malformed unknown(int encoding) {
    return new Malformed("the pointer encoding 0x" + Integer.toHexString(encoding));
  }
}
