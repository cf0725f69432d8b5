package dev.unspool.record.store;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import dev.unspool.base.Text;
import dev.unspool.linux.Descriptor;
import dev.unspool.linux.SystemError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives a recording its name, and keeps other recorders from it. The file is locked for as long as
 * this is open; a recorder that finds the name locked takes NAME.2, NAME.3 and so on.
 */
public final class OutputName implements AutoCloseable {
  private static final int FOLDER_ATTEMPTS = 100;
  private static final long PAUSE_NANOS = 1_000_000;

  private final Consumer<String> warnings;
  private String name;
  private @Nullable Descriptor held;

  public OutputName(String wanted, Consumer<String> warnings) {
    this.name = wanted;
    this.warnings = warnings;
  }

  String get() {
    return name;
  }

  /** Moves a new file to the name. What had that name becomes NAME.old. */
  void giveTo(Path file) throws IOException {
    close();
    held = locked(file, 1);
    // Two that start together take turns, for as long as it takes to rename a file.
    try (Descriptor _ = locked(file.toAbsolutePath().resolveSibling("."), FOLDER_ATTEMPTS)) {
      String wanted = name;
      for (int number = 2; isTaken(Text.path(name)); number++) {
        name = wanted + "." + number;
      }
      if (!name.equals(wanted)) {
        warnings.accept("another recorder is using " + wanted + ", so this one writes " + name);
      }
      Path path = Text.path(name);
      if (Files.exists(path) && Files.size(path) > 0) {
        Files.move(path, Text.path(name + ".old"), ATOMIC_MOVE);
      }
      Files.move(file, path, ATOMIC_MOVE);
    }
  }

  private static boolean isTaken(Path path) {
    try (Descriptor other = Descriptor.open(Text.name(path))) {
      return !other.tryLock();
    } catch (SystemError absent) {
      return false;
    }
  }

  /** Null if it may not be read. It stays unlocked if another program holds on to it. */
  private static @Nullable Descriptor locked(Path path, int attempts) {
    try {
      Descriptor descriptor = Descriptor.open(Text.name(path));
      for (int i = 1; !descriptor.tryLock() && i < attempts; i++) {
        LockSupport.parkNanos(PAUSE_NANOS);
      }
      return descriptor;
    } catch (SystemError forbidden) {
      return null;
    }
  }

  @Override
  public void close() {
    if (held != null) {
      held.close();
      held = null;
    }
  }
}
