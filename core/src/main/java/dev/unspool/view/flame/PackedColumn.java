package dev.unspool.view.flame;

import dev.unspool.base.Json;
import java.io.ByteArrayOutputStream;
import java.util.Base64;
import java.util.function.IntToLongFunction;
import java.util.zip.Deflater;

/**
 * Writes a long column of numbers as zigzag varints, deflated and in base64, which takes a fraction
 * of the room of a JSON array. columns.js reads it.
 */
final class PackedColumn {
  private static final int MAX_VARINT = 10;

  private PackedColumn() {}

  static void write(String name, int count, IntToLongFunction values, Json json) {
    byte[] varints = new byte[1 << 14];
    byte[] deflated = new byte[1 << 14];
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (Deflater deflater = new Deflater(Deflater.BEST_SPEED)) {
      for (int next = 0; !deflater.finished(); ) {
        if (deflater.needsInput()) {
          int size = 0;
          for (; next < count && size + MAX_VARINT <= varints.length; next++) {
            size = put(values.applyAsLong(next), varints, size);
          }
          deflater.setInput(varints, 0, size);
          if (next == count) {
            deflater.finish();
          }
        }
        packed.write(deflated, 0, deflater.deflate(deflated));
      }
    }
    json.object(name).member("count", count);
    json.member("packed", Base64.getEncoder().encodeToString(packed.toByteArray())).end();
  }

  private static int put(long value, byte[] bytes, int from) {
    int at = from;
    long rest = value << 1 ^ value >> 63;
    for (; rest >>> 7 != 0; rest >>>= 7) {
      bytes[at++] = (byte) (rest | 0x80);
    }
    bytes[at++] = (byte) rest;
    return at;
  }
}
