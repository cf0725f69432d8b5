package dev.unspool.runtime.hotspot;

import dev.unspool.base.Cursor;
import java.nio.ByteBuffer;

/** Reads the UNSIGNED5 numbers in which HotSpot keeps scopes and line tables. */
final class CompressedStream {
  /** From this release on no byte of a number is 0. */
  private static final int WITHOUT_ZEROS = 20;

  private static final int FIRST_HIGH_BYTE = 192;
  private static final int BITS_PER_BYTE = 6;
  private static final int MAX_BYTES = 5;

  private final Cursor in;
  private final int excluded;

  CompressedStream(ByteBuffer bytes, int position, int release) {
    in = Cursor.at(bytes, position);
    excluded = release >= WITHOUT_ZEROS ? 1 : 0;
  }

  int u8() {
    return in.u8();
  }

  int unsigned() {
    int sum = 0;
    for (int i = 0; ; i++) {
      int next = in.u8();
      sum += (next - excluded) << (BITS_PER_BYTE * i);
      if (next < FIRST_HIGH_BYTE || i == MAX_BYTES - 1) {
        return sum;
      }
    }
  }

  int signed() {
    int zigzag = unsigned();
    return (zigzag >>> 1) ^ -(zigzag & 1);
  }
}
