package dev.unspool.base;

import static java.nio.channels.FileChannel.MapMode.READ_ONLY;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * This machine's file system, and who owns the memory into which its files are mapped or unpacked.
 */
public final class LocalFiles implements FileTree {
  private final @Nullable Arena arena;

  /**
   * All is let go when the arena is closed. Without one that is left to the collector, which suits
   * a command that reads one input: the first memory segment costs 10 ms.
   */
  public LocalFiles(@Nullable Arena arena) {
    this.arena = arena;
  }

  @Override
  public MappedFile open(String path) throws IOException {
    return open(Text.path(path));
  }

  /** Opens only a regular file: a path from a recording must not reach a device or a FIFO. */
  public MappedFile open(Path path) throws IOException {
    if (Trust.sizeOfPlainFile(path) == 0) {
      return MappedFile.of(ByteBuffer.allocateDirect(0));
    }
    try (FileChannel file = FileChannel.open(path)) {
      return map(file, file.size());
    }
  }

  /** Up to {@code most} bytes of a stream, in a temporary file that goes with its mapping. */
  public MappedFile spool(InputStream in, long most) throws IOException {
    try (FileChannel file = temporaryFile()) {
      return map(file, file.transferFrom(Channels.newChannel(in), 0, most));
    }
  }

  /** It has no name, and goes when it is closed and unmapped. */
  static FileChannel temporaryFile() throws IOException {
    String folder = System.getProperty("java.io.tmpdir");
    Path path;
    try {
      path = Files.createTempFile(Text.path(folder), "unspool", ".data");
    } catch (IOException problem) {
      throw new Failure("cannot make a temporary file in " + folder + " (TMPDIR)", problem);
    }
    return FileChannel.open(path, READ, WRITE, DELETE_ON_CLOSE);
  }

  /** For what is unpacked from one of its files. */
  public ByteBuffer allocate(int size) {
    return arena == null ? ByteBuffer.allocateDirect(size) : arena.allocate(size).asByteBuffer();
  }

  MappedFile map(FileChannel file, long size) throws IOException {
    if (arena == null && size <= MappedFile.MAX_WINDOW) {
      return MappedFile.of(file.map(READ_ONLY, 0, size));
    }
    return MappedFile.of(
        file.map(READ_ONLY, 0, size, arena == null ? Arena.ofAuto() : arena), this);
  }

  /** The files are the same, whoever maps them. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof LocalFiles;
  }

  @Override
  public int hashCode() {
    return 1;
  }
}
