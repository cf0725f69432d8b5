package dev.unspool.base;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;

/** Files by their paths: this machine's, an archive's, or those of a remote store. */
public interface FileTree {
  LocalFiles LOCAL = new LocalFiles(null);

  /** Throws {@link NoSuchFileException} if the tree has no such file. */
  MappedFile open(String path) throws IOException;

  /** A relative path without empty parts and dots. As at a root, {@code ..} cannot lead out. */
  static String normal(String path) {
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
