package dev.unspool.perfdata;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** What the first bytes of a recording say: its byte order, and whether it is in pipe format. */
record Magic(ByteOrder order, boolean isPipe) {
  static final int SIZE = 16;

  /** PERFILE2, in little-endian order. */
  static final long WORD = 0x32454c4946524550L;

  /** {@code start} holds the first {@link #SIZE} bytes, or all if there are fewer. */
  static Magic of(ByteBuffer start) {
    String text = ISO_8859_1.decode(start.duplicate()).toString();
    boolean isFirstVersion = text.startsWith("PERFFILE");
    if (!matches(text)) {
      throw new Malformed(PerfData.NOT_ONE);
    }
    if (text.length() < SIZE) {
      throw new Malformed("truncated: it ends at offset " + text.length() + ", within the header");
    }
    // The first version spells its magic alike in both orders; the header's size tells.
    boolean isBig = isFirstVersion ? text.charAt(8) == 0 : text.charAt(0) == '2';
    ByteOrder order = isBig ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
    return new Magic(order, start.duplicate().order(order).getLong(8) == SIZE);
  }

  static boolean matches(String start) {
    return start.startsWith("PERFILE2")
        || start.startsWith("2ELIFREP")
        || start.startsWith("PERFFILE");
  }
}
