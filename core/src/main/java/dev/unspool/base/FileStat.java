package dev.unspool.base;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * What stat tells of a file. Times are nanoseconds since 1970, and may be up to {@link #TICK}
 * early.
 *
 * @param changed its ctime, which unlike {@code modified} cannot be set back
 * @param created where the file system does not know it, the same as {@code modified}
 */
public record FileStat(
    long device, long inode, long size, long created, long modified, long changed) {
  /** Files are stamped from a clock that moves with the kernel's timer, at 100 Hz or more. */
  public static final long TICK = 10_000_000;

  public static FileStat of(Path path, LinkOption... options) throws IOException {
    Map<String, Object> all =
        Files.readAttributes(
            path, "unix:dev,ino,size,creationTime,lastModifiedTime,ctime", options);
    return new FileStat(
        number(all, "dev"),
        number(all, "ino"),
        number(all, "size"),
        number(all, "creationTime"),
        number(all, "lastModifiedTime"),
        number(all, "ctime"));
  }

  /** Null if there is no such file, or we may not know. */
  public static @Nullable FileStat at(String path, LinkOption... options) {
    try {
      return at(Text.path(path), options);
    } catch (Malformed notAPath) {
      return null;
    }
  }

  public static @Nullable FileStat at(Path path, LinkOption... options) {
    try {
      return of(path, options);
    } catch (IOException gone) {
      return null;
    }
  }

  private static long number(Map<String, Object> attributes, String name) {
    Object value = Objects.requireNonNull(attributes.get(name));
    return value instanceof FileTime time ? time.to(TimeUnit.NANOSECONDS) : (Long) value;
  }

  /** The time of day, in the same unit. */
  public static long now() {
    Instant now = Instant.now();
    return TimeUnit.SECONDS.toNanos(now.getEpochSecond()) + now.getNano();
  }

  /** For the inode in a record. An overlay file system adds high bits for stat alone. */
  public boolean hasInode(long recorded) {
    return (int) inode == (int) recorded;
  }

  public boolean isSameFile(FileStat other) {
    return device == other.device && inode == other.inode;
  }

  /** Equal for as long as it is the same file with the same content. */
  public String version() {
    return device + " " + inode + " " + size + " " + modified + " " + changed;
  }
}
