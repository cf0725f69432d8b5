package dev.unspool.base;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.zip.CRC32;
import java.util.zip.Checksum;

/**
 * A file of any size in memory. It is read through {@link ByteBuffer} windows, which unlike a
 * segment's accessors are quick before the JIT has run.
 */
public final class MappedFile {
  public static final int MAX_WINDOW = Integer.MAX_VALUE - 8;

  private static final int PIECE = 1 << 16;

  private interface Content {
    ByteBuffer slice(long offset, int length);
  }

  private final Content content;
  private final long start;
  private final long size;
  private final LocalFiles owner;

  private MappedFile(Content content, long start, long size, LocalFiles owner) {
    this.content = content;
    this.start = start;
    this.size = size;
    this.owner = owner;
  }

  /** It is unmapped when nothing refers to it. */
  public static MappedFile open(Path path) throws IOException {
    return FileTree.LOCAL.open(path);
  }

  /** Bytes that stand in for a file. */
  public static MappedFile of(ByteBuffer bytes) {
    return of(bytes, FileTree.LOCAL);
  }

  static MappedFile of(ByteBuffer bytes, LocalFiles owner) {
    ByteBuffer all = bytes.slice();
    return new MappedFile((at, length) -> all.slice((int) at, length), 0, all.limit(), owner);
  }

  static MappedFile of(MemorySegment all, LocalFiles owner) {
    return new MappedFile(
        (at, length) -> all.asSlice(at, length).asByteBuffer(), 0, all.byteSize(), owner);
  }

  /** What is unpacked from it gets its memory there, and so lasts as long. */
  public LocalFiles owner() {
    return owner;
  }

  public long size() {
    return size;
  }

  public boolean holds(long offset, long length) {
    return offset >= 0 && length >= 0 && offset <= size && length <= size - offset;
  }

  public ByteBuffer window(long offset, long length, ByteOrder order) {
    if (!holds(offset, length)) {
      throw new Malformed(
          Long.toUnsignedString(length)
              + " bytes at offset "
              + Long.toUnsignedString(offset)
              + " lie past the end of the file");
    }
    if (length > MAX_WINDOW) {
      throw new Malformed("a section of " + length + " bytes is over the limit of 2 GiB");
    }
    return content.slice(start + offset, (int) length).order(order);
  }

  /**
   * Gives copies, as native code needs them: the JVM does not survive that reading a mapped file as
   * it shrinks.
   */
  public InputStream stream() {
    return new InputStream() {
      private long position;

      @Override
      public int read() {
        return position == size ? -1 : window(position++, 1, ByteOrder.BIG_ENDIAN).get() & 0xff;
      }

      @Override
      public int read(byte[] into, int at, int most) {
        int count = (int) Math.min(most, size - position);
        window(position, count, ByteOrder.BIG_ENDIAN).get(into, at, count);
        position += count;
        return count == 0 && most > 0 ? -1 : count;
      }
    };
  }

  public long crc32() {
    CRC32 crc = new CRC32();
    addTo(crc);
    return crc.getValue();
  }

  public void addTo(Checksum crc) {
    byte[] piece = new byte[(int) Math.min(PIECE, size)]; // see stream
    for (long at = 0; at < size; at += PIECE) {
      int length = (int) Math.min(PIECE, size - at);
      window(at, length, ByteOrder.BIG_ENDIAN).get(piece, 0, length);
      crc.update(piece, 0, length);
    }
  }

  /** A copy in memory, which no later write to the file changes. */
  public MappedFile snapshot() {
    ByteBuffer all = window(0, size, ByteOrder.BIG_ENDIAN);
    return of(ByteBuffer.allocateDirect(all.limit()).put(all).flip());
  }

  /** A part of this file that is a file in its own right. */
  public MappedFile part(long offset, long length) {
    if (!holds(offset, length)) {
      throw new Malformed("the part at offset " + offset + " lies past the end of the file");
    }
    return new MappedFile(content, start + offset, length, owner);
  }
}
