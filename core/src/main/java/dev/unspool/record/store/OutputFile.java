package dev.unspool.record.store;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where a recording goes. A file is made under a passing name, so that the path is known to be
 * writable before the workload starts, and an earlier recording stays put if it does not start.
 */
public final class OutputFile implements AutoCloseable {
  private final OutputName name;
  private final FileChannel channel;
  private final boolean isPipe;
  private @Nullable Path passing;

  private OutputFile(OutputName name, FileChannel channel, @Nullable Path passing) {
    this.name = name;
    this.channel = channel;
    this.passing = passing;
    isPipe = passing == null;
  }

  public static OutputFile create(Storage storage, OutputName output) {
    String name = output.get();
    try {
      if (isStream(name) && storage.rotation().isOn()) {
        throw new Failure("--switch-output needs a regular file, which " + name + " is not");
      } else if (storage.isStandardOutput()) {
        return new OutputFile(output, new FileOutputStream(FileDescriptor.out).getChannel(), null);
      } else if (isStream(name)) {
        // A descriptor's file is opened anew, at its start, whatever it holds.
        Path path = Text.path(name);
        return new OutputFile(
            output, FileChannel.open(path, Files.isRegularFile(path) ? APPEND : WRITE), null);
      }
      Path passing =
          Text.path(name).resolveSibling(".unspool-" + Long.toHexString(System.nanoTime()));
      return new OutputFile(output, createPrivate(passing), passing);
    } catch (IOException problem) {
      throw new Failure("cannot write " + name, problem);
    }
  }

  /**
   * Whether it names a descriptor, a device or a FIFO: no file that can be renamed or read back.
   */
  public static boolean isStream(String name) {
    Path path = Text.path(name);
    return name.equals(Storage.STANDARD_OUTPUT)
        || name.startsWith("/dev/std")
        || name.startsWith("/dev/fd/")
        || (Files.exists(path) && !Files.isRegularFile(path));
  }

  /** A new file that only its owner can read. */
  static FileChannel createPrivate(Path path) throws IOException {
    var mode = PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------"));
    return FileChannel.open(path, Set.of(CREATE_NEW, WRITE), mode);
  }

  void commit() throws IOException {
    if (passing != null) {
      name.giveTo(passing);
      passing = null;
    }
  }

  FileChannel channel() {
    return channel;
  }

  /** Whether it can only be written from start to end. */
  boolean isPipe() {
    return isPipe;
  }

  @Override
  public void close() {
    try {
      channel.close();
      if (passing != null) {
        Files.deleteIfExists(passing);
      }
    } catch (IOException problem) {
      throw new Failure("cannot write " + name.get(), problem);
    }
  }
}
