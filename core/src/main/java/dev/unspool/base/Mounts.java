package dev.unspool.base;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/** Gives paths to files that are not on a disk, such as an archive's, for as long as we run. */
public final class Mounts {
  /** No real file can lie below a device. */
  private static final String PREFIX = "/dev/null/";

  private static final List<Tree> TREES = new CopyOnWriteArrayList<>();

  public interface Tree {
    /** {@code name} is {@link #normal}. */
    @Nullable MappedFile file(String name);
  }

  private Mounts() {}

  /** Gives the path of the tree's top folder. */
  public static synchronized String add(Tree tree) {
    TREES.add(tree);
    return PREFIX + (TREES.size() - 1);
  }

  public static boolean covers(String path) {
    return path.startsWith(PREFIX);
  }

  public static MappedFile open(String path) throws IOException {
    for (int i = 0; i < TREES.size(); i++) {
      String top = PREFIX + i + "/";
      MappedFile file =
          path.startsWith(top) ? TREES.get(i).file(normal(path.substring(top.length()))) : null;
      if (file != null) {
        return file;
      }
    }
    throw new NoSuchFileException(path);
  }

  /** A relative path without empty parts and dots. As at a root, {@code ..} cannot lead out. */
  public static String normal(String path) {
    ArrayDeque<String> parts = new ArrayDeque<>();
    for (String part : path.split("/", -1)) {
      if (part.equals("..")) {
        parts.pollLast();
      } else if (!part.isEmpty() && !part.equals(".")) {
        parts.add(part);
      }
    }
    return String.join("/", parts);
  }
}
