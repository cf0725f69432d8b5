package dev.unspool.elf;

import com.github.luben.zstd.Zstd;
import com.github.luben.zstd.ZstdException;
import dev.unspool.base.Cursor;
import dev.unspool.base.LocalFiles;
import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.jspecify.annotations.Nullable;

/**
 * Unpacks a compressed section from its start, as far as its readers have come. The decoders get
 * copies, since the JVM does not survive native code that reads a mapped file as it shrinks.
 */
final class Inflation {
  private static final int ZLIB = 1;
  private static final int ZSTD = 2;

  /** Debug sections shrink up to some tens of times; deflate cannot pass 1,032. */
  private static final int MAX_RATIO = 1100;

  private static final int STEP = 64 << 10;

  private final int method;
  private final ByteBuffer packed;
  private final ByteBuffer plain;
  private final MappedFile output;
  private @Nullable Inflater inflater;
  private volatile int done;

  static Inflation ofSection(ByteBuffer stored, int wordSize, LocalFiles owner) {
    Cursor in = new Cursor(stored);
    int method = in.s32();
    long size = in.seek(wordSize).unsigned(wordSize);
    return new Inflation(method, in.skip(wordSize).slice(in.remaining()), size, owner);
  }

  /** A {@code .zdebug_} section: "ZLIB", a big-endian size, and the stream. */
  static Inflation ofLegacySection(ByteBuffer stored, LocalFiles owner) {
    long size = Cursor.at(stored.duplicate().order(ByteOrder.BIG_ENDIAN), 4).u64();
    Cursor in = Cursor.at(stored, 12);
    return new Inflation(ZLIB, in.slice(in.remaining()), size, owner);
  }

  private Inflation(int method, ByteBuffer packed, long size, LocalFiles owner) {
    if (method != ZLIB && method != ZSTD) {
      throw new Malformed("a section is compressed by unknown method " + method);
    }
    if (size < 0 || size > Math.min(MappedFile.MAX_WINDOW, (long) MAX_RATIO * packed.limit())) {
      throw new Malformed("a compressed section claims to hold " + size + " bytes");
    }
    this.method = method;
    this.packed = packed;
    try {
      plain = owner.allocate((int) size);
    } catch (OutOfMemoryError refused) {
      throw new Malformed("there is no memory for a compressed section of " + size + " bytes");
    }
    output = MappedFile.of(plain);
  }

  /** The whole section, of which only what {@link #reach} has passed is filled in. */
  MappedFile output() {
    return output;
  }

  void reach(long end) {
    if (end > done) {
      advance(end);
    }
  }

  private synchronized void advance(long end) {
    if (end > done) {
      done = method == ZLIB ? zlib((int) Math.min(end + STEP, plain.capacity())) : zstd();
    }
    if (end > done) {
      throw new Malformed("a compressed section ends after " + done + " bytes");
    }
  }

  private int zlib(int end) {
    if (inflater == null) {
      inflater = new Inflater();
    }
    try {
      plain.limit(Math.max(end, plain.position()));
      while (plain.hasRemaining() && (inflater.inflate(plain) > 0 || feed(inflater))) {}
    } catch (DataFormatException problem) {
      throw new Malformed("a zlib section is damaged: " + problem.getMessage());
    }
    if (plain.position() == plain.capacity()) {
      inflater.close();
    }
    return plain.position();
  }

  private boolean feed(Inflater hungry) {
    if (!hungry.needsInput() || !packed.hasRemaining()) {
      return false;
    }
    byte[] piece = new byte[Math.min(STEP, packed.remaining())];
    packed.get(piece);
    hungry.setInput(piece);
    return true;
  }

  private int zstd() {
    if (!packed.hasRemaining()) {
      return done;
    }
    try {
      return Zstd.decompress(plain, ByteBuffer.allocateDirect(packed.limit()).put(packed).flip());
    } catch (ZstdException problem) {
      throw new Malformed("a zstd section is damaged: " + problem.getMessage());
    }
  }
}
