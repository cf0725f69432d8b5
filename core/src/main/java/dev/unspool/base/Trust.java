package dev.unspool.base;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Judges the files that the user has not named: those of a recording's paths, and caches. */
public final class Trust {
  /** The owner of a process that is gone. */
  public static final int NOBODY = -1;

  private static final int ROOT = 0;
  private static final int GROUP_MAY_WRITE = 1 << 4;
  private static final int ALL_MAY_WRITE = 1 << 1;
  private static final int STICKY = 1 << 9;

  /** The device of /sys, where that is mounted. */
  private static final @Nullable Object SYSFS = deviceOf(Path.of("/sys/devices"));

  private Trust() {}

  /**
   * The size of a file that is safe to open unless that is 0. The kernel's files pass for regular
   * ones, yet may block or be a device's memory: they lie in /sys, or else claim to be empty.
   */
  public static long sizeOfPlainFile(Path path) throws IOException {
    BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
    if (!file.isRegularFile() || isInSysfs(path)) {
      throw new FileSystemException(path.toString(), null, "Not a regular file");
    }
    return file.size();
  }

  private static boolean isInSysfs(Path path) {
    return SYSFS != null && SYSFS.equals(deviceOf(path));
  }

  private static @Nullable Object deviceOf(Path path) {
    try {
      return Files.getAttribute(path, "unix:dev");
    } catch (IOException absent) {
      return null;
    }
  }

  /** False if we are root, and another user may change this folder or the way to it. */
  public static boolean allowsCache(String folder) {
    return !isRoot() || isOursAlone(folder);
  }

  /** Whether no one but this user and root can change a folder or the way to it, or make it. */
  public static boolean isOursAlone(String folder) {
    try {
      Path path = Text.path(folder);
      // Whoever may write to the last folder that exists can be the first to make the rest.
      while (!Files.exists(path, NOFOLLOW_LINKS)) {
        path = Objects.requireNonNull(path.getParent());
      }
      int user = ownerOf("self");
      Path real = path.toRealPath();
      return !isShared(path) && isOwnWay(path, user) && (real.equals(path) || isOwnWay(real, user));
    } catch (IOException brokenLink) {
      return false;
    }
  }

  /** In a sticky folder such as /tmp, no one can replace what is another's. */
  private static boolean isOwnWay(Path path, int user) throws IOException {
    for (Path step = path; step != null; step = step.getParent()) {
      int owner = number(step, "uid", NOFOLLOW_LINKS);
      if ((owner != ROOT && owner != user)
          || (isShared(step) && (number(step, "mode") & STICKY) == 0)) {
        return false;
      }
    }
    return true;
  }

  /**
   * False if we are root, and a file that a process is said to have left in a folder such as /tmp
   * is neither root's nor that of the process's owner.
   */
  public static boolean allowsLeftover(Path file, int owner) {
    try {
      if (!isRoot() || !isShared(file.resolveSibling("."))) {
        return true;
      }
      int maker = number(file, "uid", NOFOLLOW_LINKS);
      return maker == ROOT || (maker == owner && !Files.isSymbolicLink(file));
    } catch (IOException absent) {
      return false;
    }
  }

  /** The effective user of a process that runs now, or {@link #NOBODY}. */
  public static int ownerOf(String pid) {
    try {
      return number(Path.of("/proc", pid), "uid");
    } catch (IOException gone) {
      return NOBODY;
    }
  }

  private static boolean isRoot() {
    return ownerOf("self") == ROOT;
  }

  private static boolean isShared(Path folder) throws IOException {
    int mode = number(folder, "mode");
    return (mode & ALL_MAY_WRITE) != 0
        || ((mode & GROUP_MAY_WRITE) != 0 && number(folder, "gid") != ROOT);
  }

  private static int number(Path file, String attribute, LinkOption... options) throws IOException {
    return (Integer) Files.getAttribute(file, "unix:" + attribute, options);
  }
}
