package dev.unspool.base;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A file or a folder in a {@link FileTree}. */
public record TreePath(FileTree tree, String path) {
  /** The root of this machine. */
  public static final TreePath ROOT = local("");

  public static TreePath local(String path) {
    return new TreePath(FileTree.LOCAL, path);
  }

  /** What lies below this folder. An absolute path counts from here, as from a root. */
  public TreePath resolve(String below) {
    return withSuffix(below.startsWith("/") ? below : "/" + below);
  }

  public TreePath withSuffix(String suffix) {
    return new TreePath(tree, path + suffix);
  }

  /** The path with this name in the same folder. */
  public TreePath sibling(String name) {
    return new TreePath(tree, path.substring(0, path.lastIndexOf('/') + 1) + name);
  }

  public boolean isLocal() {
    return tree instanceof LocalFiles;
  }

  public MappedFile open() throws IOException {
    return tree.open(path);
  }

  // A record's own equals takes milliseconds to link, which the usual paths do not have.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TreePath that && tree.equals(that.tree) && path.equals(that.path);
  }

  @Override
  public int hashCode() {
    return path.hashCode();
  }
}
