package dev.unspool.elf;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import dev.unspool.base.Scratch;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteOrder;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.jspecify.annotations.Nullable;

/** Unpacks a compressed section from its start, as far as its readers have come. */
final class Inflation {
  private static final int ZLIB = 1;
  private static final int ZSTD = 2;

  /** Debug sections shrink up to some tens of times; deflate cannot pass 1,032. */
  private static final int MAX_RATIO = 1100;

  private static final long MAX_SIZE = 64L << 30;
  private static final int STEP = 64 << 10;

  private final int method;
  private final MappedFile packed;
  private final Scratch plain;
  private final Inflater inflater = new Inflater();
  private @Nullable InputStream stream;
  private @Nullable String fault;

  static Inflation ofSection(MappedFile stored, int wordSize, ByteOrder order) {
    Cursor in = new Cursor(stored.window(0, 3L * wordSize, order));
    return new Inflation(in.s32(), stored, in.limit(), in.seek(wordSize).unsigned(wordSize));
  }

  /** A {@code .zdebug_} section: "ZLIB", a big-endian size, and the stream. */
  static Inflation ofLegacySection(MappedFile stored) {
    Cursor in = new Cursor(stored.window(0, 12, ByteOrder.BIG_ENDIAN));
    return new Inflation(ZLIB, stored, in.limit(), in.skip(4).u64());
  }

  private Inflation(int method, MappedFile stored, int headerSize, long size) {
    this.method = method;
    packed = stored.part(headerSize, stored.size() - headerSize);
    if (method != ZLIB && method != ZSTD) {
      throw new Malformed("a section is compressed by unknown method " + method);
    }
    if (size < 0 || size > Math.min(MAX_SIZE, MAX_RATIO * packed.size())) {
      throw new Malformed("a compressed section claims to hold " + size + " bytes");
    }
    try {
      plain = Scratch.of(size, stored.owner());
    } catch (IOException problem) {
      throw new Malformed("a compressed section cannot be unpacked: " + problem.getMessage());
    }
  }

  /** The whole section, of which only what {@link #reach} has passed is filled in. */
  MappedFile output() {
    return plain.content();
  }

  void reach(long end) {
    if (end > plain.filled()) {
      advance(end);
    }
  }

  private synchronized void advance(long end) {
    if (end > plain.filled() && fault == null) {
      try {
        fill(end);
      } catch (EOFException _) {
        fault = "a compressed section ends after " + plain.filled() + " bytes";
      } catch (IOException problem) {
        String kind = method == ZLIB ? "zlib" : "zstd";
        fault = "a " + kind + " section cannot be unpacked: " + problem.getMessage();
      }
    }
    if (fault != null || plain.filled() == output().size()) {
      inflater.close();
    }
    if (end > plain.filled()) {
      throw new Malformed(String.valueOf(fault));
    }
  }

  /** zstd is quick, and nothing would free the memory of a decoder that was left half way. */
  private void fill(long end) throws IOException {
    if (method == ZSTD) {
      try (InputStream in = zstd(packed.stream())) {
        copy(in, output().size());
      }
    } else {
      stream = stream != null ? stream : new InflaterInputStream(packed.stream(), inflater, STEP);
      copy(stream, end);
    }
  }

  private static InputStream zstd(InputStream packed) throws IOException {
    return new ZstdInputStreamNoFinalizer(packed);
  }

  private void copy(InputStream in, long end) throws IOException {
    byte[] piece = new byte[(int) Math.min(STEP, output().size())];
    while (plain.filled() < end) {
      int count = in.read(piece, 0, (int) Math.min(piece.length, output().size() - plain.filled()));
      if (count < 0) {
        throw new EOFException();
      }
      plain.append(piece, count);
    }
  }
}
