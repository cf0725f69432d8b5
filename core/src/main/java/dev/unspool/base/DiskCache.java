package dev.unspool.base;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileAttribute;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Keeps between runs what is slow to come by, in a folder that no other user can read or change.
 * Whatever goes wrong with it is a miss, never an error. Threads and processes may share it: a file
 * gets its name only when it is whole, and is never written again.
 *
 * <p>A file is {@link #HEADER}, the length and text of its source, the content, and the content's
 * CRC-32 in four big-endian bytes.
 */
public final class DiskCache {
  /** It keeps nothing. */
  public static final DiskCache NONE = new DiskCache("", 0);

  private static final String SIZE_VARIABLE = "UNSPOOL_CACHE_SIZE";
  private static final String HEADER = "unspool cache 1\n";
  private static final long USUAL_MEGABYTES = 1024;

  private record Item(Path path, long size, long used) {}

  private final long capacity;
  private final Lazy<Optional<Path>> folder;

  /** {@code capacity} is in bytes, for all files together. */
  public DiskCache(String folder, long capacity) {
    this.capacity = capacity;
    this.folder =
        new Lazy<>(
            () ->
                capacity > 0 && Trust.isOursAlone(folder)
                    ? Optional.of(Text.path(folder))
                    : Optional.empty());
  }

  /** The user's own, by these environment variables. */
  public static DiskCache of(Function<String, @Nullable String> variables) {
    String home = home(variables);
    long megabytes = megabytes(variables.apply(SIZE_VARIABLE));
    return home == null || !home.startsWith("/")
        ? NONE
        : new DiskCache(home + "/unspool/names", megabytes << 20);
  }

  /** The folder for the caches of all programs. */
  public static @Nullable String home(Function<String, @Nullable String> variables) {
    String named = variables.apply("XDG_CACHE_HOME");
    if (named != null && !named.isEmpty()) {
      return named;
    }
    String home = variables.apply("HOME");
    return home == null || home.isEmpty() ? null : home + "/.cache";
  }

  private static long megabytes(@Nullable String size) {
    try {
      return size == null || size.isEmpty()
          ? USUAL_MEGABYTES
          : Integer.toUnsignedLong(Integer.parseUnsignedInt(size));
    } catch (NumberFormatException _) {
      throw new Failure(SIZE_VARIABLE + "=" + size + " is not a number of MiB; 0 keeps no cache");
    }
  }

  /**
   * What was {@link #put} under this name, if it is intact and was made from the same source.
   *
   * @param source any text that changes whenever the content would
   */
  public @Nullable MappedFile get(String name, String source, LocalFiles owner) {
    if (folder.get().isEmpty()) {
      return null;
    }
    Path path = folder.get().get().resolve(name);
    try {
      MappedFile file = owner.open(path);
      byte[] header = header(source);
      Cursor start = new Cursor(file.window(0, header.length, ByteOrder.BIG_ENDIAN));
      if (!Arrays.equals(start.copy(header.length), header)) {
        return null;
      }
      long end = file.size() - Integer.BYTES;
      MappedFile content = file.part(header.length, end - header.length);
      if (file.window(end, Integer.BYTES, ByteOrder.BIG_ENDIAN).getInt() != (int) content.crc32()) {
        return null;
      }
      var _ = path.toFile().setLastModified(System.currentTimeMillis()); // unless it is read-only
      return content;
    } catch (IOException | Malformed unusable) {
      return null;
    }
  }

  /** Whether it is worth making content of this size for {@link #put}. */
  public boolean hasRoomFor(long size) {
    if (size > capacity / 2 || folder.get().isEmpty()) {
      return false;
    }
    try {
      Path made = Files.createDirectories(folder.get().get(), permissions("rwx------"));
      return Files.isWritable(made) && size < made.toFile().getUsableSpace() / 2;
    } catch (IOException readOnly) {
      return false;
    }
  }

  public void put(String name, String source, MappedFile content) {
    if (!hasRoomFor(content.size())) {
      return;
    }
    Path path = folder.get().orElseThrow().resolve(name);
    Path partial = path.resolveSibling(name + "." + System.nanoTime() + ".partial");
    byte[] header = header(source);
    try {
      shrink(folder.get().orElseThrow(), capacity - header.length - content.size() - Integer.BYTES);
      try (OutputStream out =
          Channels.newOutputStream(
              Files.newByteChannel(partial, Set.of(CREATE_NEW, WRITE), permissions("rw-------")))) {
        out.write(header);
        content.stream().transferTo(out);
        out.write(ByteBuffer.allocate(Integer.BYTES).putInt((int) content.crc32()).array());
      }
      Files.move(partial, path, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException _) {
      WholeFile.discard(partial);
    }
  }

  private static byte[] header(String source) {
    return Text.encode(HEADER + source.length() + "\n" + source);
  }

  /** Deletes the files that were used longest ago, those that a killed run left among them. */
  private static void shrink(Path folder, long size) throws IOException {
    List<Item> items = new ArrayList<>();
    try (DirectoryStream<Path> paths = Files.newDirectoryStream(folder)) {
      for (Path path : paths) {
        try {
          BasicFileAttributes file =
              Files.readAttributes(path, BasicFileAttributes.class, NOFOLLOW_LINKS);
          if (file.isRegularFile()) {
            items.add(new Item(path, file.size(), file.lastModifiedTime().toMillis()));
          }
        } catch (NoSuchFileException _) {
          // Another run has deleted or renamed it.
        }
      }
    }
    items.sort((one, other) -> Long.compare(other.used(), one.used()));
    long total = 0;
    for (Item item : items) {
      total += item.size();
      if (total > size) {
        Files.deleteIfExists(item.path());
      }
    }
  }

  private static FileAttribute<?> permissions(String letters) {
    return PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString(letters));
  }
}
