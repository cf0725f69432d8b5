package dev.unspool.base;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Objects;

/** Writes a file that appears whole or not at all, and like a recording is its owner's alone. */
public final class WholeFile {
  public interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /** For a format that goes back to its start, unless it is written into a device or a FIFO. */
  public interface Sections {
    void writeTo(FileChannel out, boolean canSeek) throws IOException;
  }

  private WholeFile() {}

  public static void write(String name, Content content) {
    writeSections(
        name,
        (channel, _) -> {
          OutputStream stream = Channels.newOutputStream(channel);
          try (OutputStream out = new BufferedOutputStream(stream, 1 << 16)) {
            content.writeTo(out);
          }
        });
  }

  public static void writeSections(String name, Sections content) {
    try {
      Path path = Text.path(name);
      if (!Files.exists(path)) {
        replace(path, content);
      } else if (Files.isRegularFile(path)) {
        replace(path.toRealPath(), content);
      } else {
        fill(path, content); // a device or a FIFO must stay what it is
      }
    } catch (IOException problem) {
      throw new Failure("cannot write " + name, problem);
    } catch (UncheckedIOException problem) {
      throw new Failure("cannot write " + name, Objects.requireNonNull(problem.getCause()));
    }
  }

  private static void replace(Path path, Sections content) throws IOException {
    Path partial = Files.createTempFile(path.resolveSibling("."), ".unspool", ".partial");
    // For an interrupt. The JVM would keep what File.deleteOnExit is given for as long as it runs.
    Thread tidier = new Thread(() -> discard(partial), "unspool-tidier");
    unlessExiting(() -> Runtime.getRuntime().addShutdownHook(tidier));
    try {
      fill(partial, content);
      Files.move(partial, path, StandardCopyOption.ATOMIC_MOVE);
    } finally {
      unlessExiting(() -> Runtime.getRuntime().removeShutdownHook(tidier));
      discard(partial);
    }
  }

  static void discard(Path partial) {
    try {
      Files.deleteIfExists(partial);
    } catch (IOException _) {
      // What ended the write says more.
    }
  }

  private static void unlessExiting(Runnable changeOfHooks) {
    try {
      changeOfHooks.run();
    } catch (IllegalStateException _) {
      // A program may well save its profile from a hook of its own.
    }
  }

  private static void fill(Path path, Sections content) throws IOException {
    try (FileChannel out = FileChannel.open(path, StandardOpenOption.WRITE)) {
      content.writeTo(out, Files.isRegularFile(path));
    }
  }
}
