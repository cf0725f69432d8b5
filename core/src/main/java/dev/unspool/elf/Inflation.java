package dev.unspool.elf;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** Unpacks compressed sections. */
final class Inflation {
  private static final int ZLIB = 1;
  private static final int ZSTD = 2;

  /** Debug sections shrink up to some tens of times; deflate cannot pass 1,032. */
  private static final int MAX_RATIO = 1100;

  private Inflation() {}

  static ByteBuffer ofSection(ByteBuffer stored, int wordSize) {
    Cursor in = new Cursor(stored);
    int method = in.s32();
    long size = in.seek(wordSize).unsigned(wordSize);
    return inflate(method, in.skip(wordSize).slice(in.remaining()), size);
  }

  /** A {@code .zdebug_} section: "ZLIB", a big-endian size, and the stream. */
  static ByteBuffer ofLegacySection(ByteBuffer stored) {
    long size = Cursor.at(stored.duplicate().order(ByteOrder.BIG_ENDIAN), 4).u64();
    Cursor in = Cursor.at(stored, 12);
    return inflate(ZLIB, in.slice(in.remaining()), size);
  }

  private static ByteBuffer inflate(int method, ByteBuffer packed, long size) {
    if (size < 0 || size > Math.min(Integer.MAX_VALUE - 8, (long) MAX_RATIO * packed.limit())) {
      throw new Malformed("a compressed section claims to hold " + size + " bytes");
    }
    ByteBuffer plain = ByteBuffer.allocateDirect((int) size).order(packed.order());
    switch (method) {
      case ZLIB -> zlib(packed, plain);
      case ZSTD -> zstd(packed, plain);
      default -> throw new Malformed("a section is compressed by unknown method " + method);
    }
    return plain.flip();
  }

  private static void zlib(ByteBuffer packed, ByteBuffer plain) {
    try (Inflater inflater = new Inflater()) {
      inflater.setInput(packed);
      while (inflater.inflate(plain) > 0) {}
    } catch (DataFormatException problem) {
      throw new Malformed("a zlib section is damaged: " + problem.getMessage());
    }
  }

  private static void zstd(ByteBuffer packed, ByteBuffer plain) {
    ByteBuffer direct =
        packed.isDirect() ? packed : ByteBuffer.allocateDirect(packed.limit()).put(packed).flip();
    try {
      Zstd.decompress(plain, direct);
    } catch (ZstdException problem) {
      throw new Malformed("a zstd section is damaged: " + problem.getMessage());
    }
  }
}
