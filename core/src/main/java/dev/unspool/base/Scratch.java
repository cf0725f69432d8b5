package dev.unspool.base;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/**
 * Room for unpacked bytes, which is filled from its start while that much is read. A large one is a
 * sparse temporary file, so that it takes only what is filled and the kernel can page that out.
 */
public final class Scratch {
  private static final int MAX_IN_MEMORY = 32 << 20;

  private final MappedFile content;
  private final @Nullable ByteBuffer memory;
  private final @Nullable FileChannel file;
  private volatile long filled;

  private Scratch(MappedFile content, @Nullable ByteBuffer memory, @Nullable FileChannel file) {
    this.content = content;
    this.memory = memory;
    this.file = file;
  }

  public static Scratch of(long size, LocalFiles owner) throws IOException {
    if (size > MAX_IN_MEMORY) {
      try {
        return onDisk(size, owner);
      } catch (IOException | Failure refused) {
        if (size > MappedFile.MAX_WINDOW) {
          throw new IOException("there is no room for " + size + " bytes in TMPDIR", refused);
        }
      }
    }
    try {
      ByteBuffer memory = owner.allocate((int) size);
      return new Scratch(MappedFile.of(memory), memory, null);
    } catch (OutOfMemoryError refused) {
      throw new IOException("there is no memory for " + size + " bytes", refused);
    }
  }

  private static Scratch onDisk(long size, LocalFiles owner) throws IOException {
    if (size >= new File(System.getProperty("java.io.tmpdir")).getUsableSpace() / 2) {
      throw new IOException("it would take half of the free space");
    }
    FileChannel file = LocalFiles.temporaryFile();
    try {
      return new Scratch(owner.map(file, size), null, file);
    } catch (IOException tooLarge) {
      file.close();
      throw tooLarge;
    }
  }

  /** All of it. Only what is {@link #filled} may be read. */
  public MappedFile content() {
    return content;
  }

  public long filled() {
    return filled;
  }

  /** For one thread at a time. */
  public void append(byte[] bytes, int count) throws IOException {
    long end = filled + count;
    if (memory != null) {
      memory.put(bytes, 0, count);
    } else if (file != null) {
      for (ByteBuffer left = ByteBuffer.wrap(bytes, 0, count); left.hasRemaining(); ) {
        file.write(left);
      }
      if (end == content.size()) {
        file.close();
      }
    }
    filled = end;
  }
}
