package dev.unspool.base;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import java.util.zip.ZipEntry;

/**
 * What a zip file's central directory says of a member. {@code offset} is that of its local header.
 */
record ZipMember(String name, int method, long checksum, long size, long packedSize, long offset) {
  /** A larger member is inflated into a temporary file. */
  private static final int MAX_IN_MEMORY = 8 << 20;

  private static final long MAX_SIZE = 1L << 38;

  MappedFile unpack(MappedFile packed) throws IOException {
    if (method != ZipEntry.STORED && method != ZipEntry.DEFLATED) {
      throw new Malformed("it is packed by method " + method + ", and not by deflate");
    } else if (size < 0 || size > MAX_SIZE) {
      throw new Malformed("it claims more than the limit of " + (MAX_SIZE >> 30) + " GiB");
    }
    MappedFile plain = method == ZipEntry.STORED ? packed : inflate(packed);
    if (plain.size() != size || plain.crc32() != checksum) {
      throw new Malformed("its checksum or size is wrong");
    }
    return plain;
  }

  private MappedFile inflate(MappedFile packed) throws IOException {
    try (InputStream in = new Inflating(packed, size)) {
      if (size > MAX_IN_MEMORY) {
        return MappedFile.spool(in);
      }
      byte[] plain = in.readNBytes((int) size);
      return MappedFile.of(ByteBuffer.allocateDirect(plain.length).put(plain).flip());
    }
  }

  /** Gives no more than the stated size, whatever the packed bytes would yield. */
  private static final class Inflating extends InputStream {
    private final Inflater inflater = new Inflater(true);
    private final MappedFile packed;
    private long left;

    Inflating(MappedFile packed, long size) {
      this.packed = packed;
      left = size;
    }

    @Override
    public int read() {
      byte[] one = new byte[1];
      return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
    }

    @Override
    public int read(byte[] into, int at, int most) {
      try {
        while (most > 0 && left > 0 && !inflater.finished()) {
          int count = inflater.inflate(into, at, (int) Math.min(most, left));
          if (count > 0) {
            left -= count;
            return count;
          } else if (inflater.getBytesRead() == packed.size()) {
            break;
          }
          inflater.setInput(packed.pieceAt(inflater.getBytesRead()));
        }
        return most == 0 ? 0 : -1;
      } catch (DataFormatException problem) {
        throw new Malformed(String.valueOf(problem.getMessage()));
      }
    }

    @Override
    public void close() {
      inflater.end();
    }
  }
}
