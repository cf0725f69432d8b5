package dev.unspool.fuzz;

import dev.unspool.base.FileTree;
import dev.unspool.base.MappedFile;
import dev.unspool.base.TreePath;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.input.SearchPaths;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;

/** Keeps fuzzed paths off this machine: they lead into a root that is in memory. */
final class Nowhere {
  /** The one file there is the program that the seeds recorded, if the property names it. */
  private static final MappedFile PROGRAM = program(System.getProperty("program"));

  private static final TreePath ROOT = new TreePath(Nowhere::open, "");
  private static final Path SCRATCH = scratch();

  static final BinaryFinder FINDER = new BinaryFinder(ROOT, List.of(), false);
  static final SearchPaths PLACES =
      new SearchPaths(ROOT, List.of(), null, ROOT.resolve("kallsyms"), null, null);

  private Nowhere() {}

  private static MappedFile open(String path) throws NoSuchFileException {
    if (PROGRAM == null || !path.endsWith("/recorded")) {
      throw new NoSuchFileException(path);
    }
    return PROGRAM;
  }

  static MappedFile mapped(byte[] bytes) {
    return MappedFile.of(ByteBuffer.allocateDirect(bytes.length).put(bytes).flip());
  }

  /** The path of a file with these bytes, until the next call. */
  static String stored(byte[] bytes) {
    try {
      Files.delete(SCRATCH); // overwriting it would make some file systems flush
      return Files.write(SCRATCH, bytes).toString();
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
  }

  private static MappedFile program(String path) {
    try {
      return path == null ? null : FileTree.LOCAL.open(path);
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
  }

  private static Path scratch() {
    try {
      Path file = Files.createTempFile("unspool", ".fuzz");
      file.toFile().deleteOnExit();
      return file;
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
  }
}
