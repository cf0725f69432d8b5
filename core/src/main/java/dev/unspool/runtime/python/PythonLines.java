package dev.unspool.runtime.python;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;

/** Decodes {@code co_linetable}. An instruction that has no line gets that of the one before it. */
final class PythonLines {
  private static final int NO_LINE_310 = -128;
  private static final int ONE_LINE = 10;
  private static final int NO_COLUMNS = 13;
  private static final int LONG_FORM = 14;
  private static final int NO_LINE = 15;
  private static final int ENTRY_START = 0x80;
  private static final int VARINT_GOES_ON = 0x40;

  private PythonLines() {}

  /** The line of the instruction that lies so many bytes into the bytecode; 0 if there is none. */
  static int lineAt(int minor, ByteBuffer table, int firstLine, int offset) {
    Cursor in = new Cursor(table);
    int line = firstLine;
    try {
      for (int end = 0; end <= offset; ) {
        int entry = in.u8();
        end += minor == 10 ? entry : 2 * ((entry & 7) + 1);
        line += minor == 10 ? stepOfPair(in) : stepOfLocation(entry >> 3 & 15, in);
      }
      return Math.max(0, line);
    } catch (Malformed _) {
      return 0;
    }
  }

  private static int stepOfPair(Cursor in) {
    int step = in.s8();
    return step == NO_LINE_310 ? 0 : step;
  }

  /** The columns that follow are passed over: only an entry's first byte has its top bit set. */
  private static int stepOfLocation(int kind, Cursor in) {
    int step =
        switch (kind) {
          case NO_COLUMNS, LONG_FORM -> signedVarint(in);
          case NO_LINE -> 0;
          default -> Math.max(0, kind - ONE_LINE);
        };
    while (in.hasRemaining() && (in.bytes().get(in.position()) & ENTRY_START) == 0) {
      in.skip(1);
    }
    return step;
  }

  private static int signedVarint(Cursor in) {
    int value = 0;
    for (int shift = 0, part = VARINT_GOES_ON; (part & VARINT_GOES_ON) != 0; shift += 6) {
      part = in.u8();
      value |= (part & (VARINT_GOES_ON - 1)) << shift;
    }
    return (value & 1) == 0 ? value >>> 1 : -(value >>> 1);
  }
}
