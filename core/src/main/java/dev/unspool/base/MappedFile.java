package dev.unspool.base;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.zip.CRC32;
import java.util.zip.Checksum;

/**
 * A file of any size in memory, unmapped when nothing refers to it. It is read through {@link
 * ByteBuffer} windows, which unlike a segment's accessors are quick before the JIT has run.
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

  private MappedFile(Content content, long start, long size) {
    this.content = content;
    this.start = start;
    this.size = size;
  }

  /** Opens only a regular file: a path from a recording must not reach a device or a FIFO. */
  public static MappedFile open(Path path) throws IOException {
    if (Trust.sizeOfPlainFile(path) == 0) {
      return of(ByteBuffer.allocateDirect(0));
    }
    try (FileChannel file = FileChannel.open(path)) {
      return map(file, file.size());
    }
  }

  /** All that a stream still has, in a temporary file that is gone when nothing refers to it. */
  public static MappedFile spool(InputStream in) throws IOException {
    String folder = System.getProperty("java.io.tmpdir");
    Path path;
    try {
      path = Files.createTempFile(Text.path(folder), "unspool", ".data");
    } catch (IOException problem) {
      throw new Failure("cannot make a temporary file in " + folder + " (TMPDIR)", problem);
    }
    try (FileChannel file =
        FileChannel.open(
            path,
            StandardOpenOption.READ,
            StandardOpenOption.WRITE,
            StandardOpenOption.DELETE_ON_CLOSE)) {
      return map(file, in.transferTo(Channels.newOutputStream(file)));
    }
  }

  /** A segment is used only where a buffer is too small: the first one costs 10 ms. */
  private static MappedFile map(FileChannel file, long size) throws IOException {
    if (size <= MAX_WINDOW) {
      return of(file.map(FileChannel.MapMode.READ_ONLY, 0, size));
    }
    MemorySegment all = file.map(FileChannel.MapMode.READ_ONLY, 0, size, Arena.ofAuto());
    return new MappedFile((at, length) -> all.asSlice(at, length).asByteBuffer(), 0, size);
  }

  /** Bytes that stand in for a file. */
  public static MappedFile of(ByteBuffer bytes) {
    ByteBuffer all = bytes.slice();
    return new MappedFile((at, length) -> all.slice((int) at, length), 0, all.limit());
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
   * A copy of the next bytes for native code, since the JVM does not survive that reading a mapped
   * file as it shrinks.
   */
  public byte[] pieceAt(long offset) {
    long length = Math.min(PIECE, size - offset);
    return new Cursor(window(offset, length, ByteOrder.BIG_ENDIAN)).copy(length);
  }

  public long crc32() {
    CRC32 crc = new CRC32();
    addTo(crc);
    return crc.getValue();
  }

  public void addTo(Checksum crc) {
    for (long at = 0; at < size; at += PIECE) {
      crc.update(pieceAt(at));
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
    return new MappedFile(content, start + offset, length);
  }
}
