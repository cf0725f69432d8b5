package dev.unspool.spark;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.base.WholeFile;
import dev.unspool.input.OldOutput;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A file on any of Hadoop's file systems, which appears whole or not at all. */
record HadoopOutput(String name, Path path, FileSystem files, OldOutput old) {
  /** Finds out before the work what can be found out. */
  static HadoopOutput at(String name, Configuration hadoop) {
    Path path = Listing.qualified(name, hadoop);
    try {
      FileSystem files = path.getFileSystem(hadoop);
      FileStatus status = Listing.statusOf(files, path);
      if (status != null && status.isDirectory()) {
        throw new IOException("Is a directory");
      } else if (status == null && !files.mkdirs(path.getParent())) {
        throw new IOException("its folder cannot be made");
      }
      return new HadoopOutput(
          name,
          path,
          files,
          status == null || status.getLen() == 0 ? OldOutput.EARLIER_RESULT : oldAt(files, path));
    } catch (IOException problem) {
      throw new Failure("cannot write " + name, problem);
    }
  }

  private static OldOutput oldAt(FileSystem files, Path path) throws IOException {
    String local = Listing.localName(path); // Hadoop's checksum of a local file may be stale
    try (InputStream in =
        local != null ? Files.newInputStream(Text.path(local)) : files.open(path)) {
      return OldOutput.of(in);
    }
  }

  /** Fails if it is one of the files that the command line names. */
  void spare(List<String> names, Configuration hadoop) {
    Object own = Listing.identityOf(Listing.nameOf(path));
    for (String input : names) {
      if (own.equals(Listing.identityOf(Listing.nameOf(Listing.qualified(input, hadoop))))) {
        throw new Failure("-o " + name + " would replace the input; name another file");
      }
    }
  }

  /** What folders and patterns have led to, without the result of an earlier run. */
  List<HadoopInput> inputsBeside(List<HadoopInput> found) {
    Object own = Listing.identityOf(Listing.nameOf(path));
    List<HadoopInput> others = new ArrayList<>(found);
    old.checkReplaceable(
        name, others.removeIf(input -> own.equals(Listing.identityOf(input.name()))));
    return others;
  }

  void write(byte[] content) {
    String local = Listing.localName(path);
    if (local != null) {
      WholeFile.write(local, out -> out.write(content));
      return;
    }
    try {
      replace(content);
    } catch (IOException problem) {
      throw new Failure("cannot write " + path, problem);
    }
  }

  private void replace(byte[] content) throws IOException {
    Path partial = new Path(path.getParent(), ".unspool-" + UUID.randomUUID() + ".partial");
    try {
      try (OutputStream out = files.create(partial)) {
        out.write(content);
      }
      files.delete(path, false); // most of them refuse to rename onto a file
      if (!files.rename(partial, path)) {
        throw new IOException("the finished file cannot be given its name");
      }
    } finally {
      files.delete(partial, false);
    }
  }
}
