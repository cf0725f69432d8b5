package dev.unspool.spark;

import dev.unspool.archive.Archive;
import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.base.WholeFile;
import dev.unspool.perfdata.PerfData;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A file on any of Hadoop's file systems, which appears whole or not at all. */
record HadoopOutput(Path path, FileSystem files) {
  /** Finds out before the work what can be found out. */
  static HadoopOutput at(String name, Configuration hadoop) {
    Path path = Listing.qualified(name, hadoop);
    try {
      FileSystem files = path.getFileSystem(hadoop);
      FileStatus status = Listing.statusOf(files, path);
      if (status != null && status.isDirectory()) {
        throw new IOException("Is a directory");
      } else if (status != null && status.getLen() > 0 && isRecording(files, path)) {
        throw new Failure("-o " + name + " would replace a recording; name another file");
      } else if (status == null && !files.mkdirs(path.getParent())) {
        throw new IOException("its folder cannot be made");
      }
      return new HadoopOutput(path, files);
    } catch (IOException problem) {
      throw new Failure("cannot write " + name, problem);
    }
  }

  private static boolean isRecording(FileSystem files, Path path) throws IOException {
    String local = Listing.localName(path); // Hadoop's checksum of a local file may be stale
    try (InputStream in =
        local != null ? Files.newInputStream(Text.path(local)) : files.open(path)) {
      byte[] start = PerfData.startOf(Channels.newChannel(in));
      return PerfData.startsOne(start) || Archive.startsOne(start);
    }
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
