package dev.unspool.input;

import com.github.luben.zstd.ZstdInputStream;
import dev.unspool.base.ExpansionLimit;
import java.io.EOFException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;

/** The ways in which a whole input may be compressed. */
enum Compression {
  GZIP("1f8b"),
  ZSTD("28b52ffd"),
  XZ("fd377a585a00");

  private static final int MAX_XZ_MEMORY_KIB = 256 << 10;

  private final String magic;

  Compression(String magic) {
    this.magic = magic;
  }

  static @Nullable Compression of(byte[] start) {
    String hex = HexFormat.of().formatHex(start);
    return Arrays.stream(values()).filter(p -> hex.startsWith(p.magic)).findAny().orElse(null);
  }

  String program() {
    return name().toLowerCase(Locale.ROOT);
  }

  Unpacked unpack(InputStream source) throws IOException {
    Counted packed = new Counted(source);
    try {
      return new Unpacked(decoder(packed), packed);
    } catch (IOException problem) {
      throw damaged(problem, packed);
    }
  }

  private InputStream decoder(InputStream packed) throws IOException {
    return switch (this) {
      case GZIP -> new GZIPInputStream(packed, 1 << 16);
      case ZSTD -> new ZstdInputStream(packed);
      case XZ -> new XZInputStream(packed, MAX_XZ_MEMORY_KIB);
    };
  }

  private IOException damaged(IOException problem, Counted packed) {
    String cause = problem instanceof EOFException ? "truncated" : problem.getMessage();
    return new IOException(
        "its " + program() + " stream is damaged by offset " + packed.count + " (" + cause + ")");
  }

  static class Counted extends FilterInputStream {
    long count;

    Counted(InputStream in) {
      super(in);
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int at, int most) throws IOException {
      int read = in.read(into, at, most);
      count += Math.max(read, 0);
      return read;
    }
  }

  final class Unpacked extends Counted {
    private final Counted packed;
    ExpansionLimit limit = ExpansionLimit.OF_PROFILES;

    private Unpacked(InputStream decoder, Counted packed) {
      super(decoder);
      this.packed = packed;
    }

    @Override
    public int read(byte[] into, int at, int most) throws IOException {
      limit.check(packed.count, count);
      try {
        return super.read(into, at, most);
      } catch (IOException problem) {
        throw damaged(problem, packed);
      }
    }
  }
}
