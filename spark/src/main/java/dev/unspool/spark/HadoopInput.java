package dev.unspool.spark;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.file.Files;
import java.util.function.Function;
import org.apache.commons.io.file.PathUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.ChecksumException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;

/**
 * One input: a file, or the folder that {@code perf record --threads} leaves.
 *
 * @param name an absolute path that every executor has, or else one with Hadoop's scheme
 */
record HadoopInput(String name, long size) implements Serializable {
  /**
   * Gives {@code reader} a local path, which is good until it returns. What it has opened or mapped
   * by then stays readable.
   *
   * @throws Failure if the input is at fault
   * @throws IOException if the file system is, so that another attempt may succeed
   */
  <T> T read(Configuration hadoop, Function<String, T> reader) throws IOException {
    if (name.startsWith("/")) {
      return reader.apply(name);
    }
    java.nio.file.Path folder = Files.createTempDirectory(ExecutorState.scratch(), "input");
    try {
      java.nio.file.Path copy = folder.resolve("copy");
      fetch(hadoop, copy);
      return reader.apply(Text.name(copy));
    } finally {
      PathUtils.deleteDirectory(folder);
    }
  }

  private void fetch(Configuration hadoop, java.nio.file.Path copy) throws IOException {
    Path path = new Path(name);
    FileSystem files = path.getFileSystem(hadoop);
    try {
      if (files.getFileStatus(path).isFile()) {
        copy(files, path, copy);
        return;
      }
      Files.createDirectory(copy);
      for (FileStatus part : files.listStatus(path)) {
        if (part.isFile() && part.getPath().getName().matches("data(\\.\\d+)?")) {
          copy(files, part.getPath(), copy.resolve(part.getPath().getName()));
        }
      }
    } catch (FileNotFoundException _) {
      throw new Failure("cannot read " + name + ": No such file or directory");
    } catch (AccessControlException | ChecksumException problem) {
      throw new Failure("cannot read " + name, problem);
    }
  }

  private static void copy(FileSystem files, Path from, java.nio.file.Path to) throws IOException {
    try (InputStream in = files.open(from)) {
      Files.copy(in, to);
    }
  }
}
