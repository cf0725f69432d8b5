package dev.unspool.base;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/** Gives paths to files that are not on a disk, such as an archive's. */
public final class Mounts {
  /** No real file can lie below a device. */
  private static final String PREFIX = "/dev/null/";

  private static final Map<String, Tree> TREES = new WeakHashMap<>();
  private static long count;

  public interface Tree {
    /** {@code name} is {@link #normal}. */
    @Nullable MappedFile file(String name);
  }

  private Mounts() {}

  /**
   * Gives the path of the tree's top. It leads there for as long as this very string is referred
   * to, so that a program that reads many archives does not keep them all.
   */
  public static synchronized String add(Tree tree) {
    String top = PREFIX + count++;
    TREES.put(top, tree);
    return top;
  }

  public static boolean covers(String path) {
    return path.startsWith(PREFIX);
  }

  public static MappedFile open(String path) throws IOException {
    int slash = path.indexOf('/', PREFIX.length());
    String top = slash < 0 ? path : path.substring(0, slash);
    Tree tree = treeAt(top);
    MappedFile file = tree == null ? null : tree.file(normal(path.substring(top.length())));
    if (file == null) {
      throw new NoSuchFileException(path);
    }
    return file;
  }

  private static synchronized @Nullable Tree treeAt(String top) {
    return TREES.get(top);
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
