package dev.unspool.spark;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.input.Inputs;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.AccessControlException;
import org.jspecify.annotations.Nullable;

/** Finds the inputs behind Hadoop's paths and patterns, as {@link Inputs} does on a local disk. */
final class Listing {
  private final Configuration hadoop;
  private final Map<Object, HadoopInput> found = new LinkedHashMap<>(); // each file once

  private Listing(Configuration hadoop) {
    this.hadoop = hadoop;
  }

  /** A name that leads nowhere stays in the list, to be called unreadable when its turn comes. */
  static List<HadoopInput> of(List<String> names, Configuration hadoop) {
    Listing listing = new Listing(hadoop);
    for (String name : names) {
      try {
        listing.addNamed(qualified(name, hadoop));
      } catch (IOException problem) {
        throw new Failure("cannot list " + name, problem);
      }
    }
    return List.copyOf(listing.found.values());
  }

  /** With its scheme, and so the same on every machine. */
  static Path qualified(String name, Configuration hadoop) {
    try {
      Path path = new Path(name);
      return path.getFileSystem(hadoop).makeQualified(path);
    } catch (IOException | IllegalArgumentException problem) {
      throw new Failure("cannot use the path '" + name + "': " + problem.getMessage());
    }
  }

  /** Null unless it is on a file system that the kernel has mounted. */
  static @Nullable String localName(Path path) {
    return "file".equals(path.toUri().getScheme()) ? path.toUri().getPath() : null;
  }

  /** Null if nothing is there. */
  static @Nullable FileStatus statusOf(FileSystem files, Path path) throws IOException {
    try {
      return files.getFileStatus(path);
    } catch (FileNotFoundException _) {
      return null;
    }
  }

  private void addNamed(Path path) throws IOException {
    FileSystem files = path.getFileSystem(hadoop);
    FileStatus[] matches;
    try {
      FileStatus exact = statusOf(files, path);
      matches = exact != null ? new FileStatus[] {exact} : files.globStatus(path, Listing::counts);
    } catch (AccessControlException | IllegalArgumentException _) {
      matches = null;
    }
    if (matches == null || matches.length == 0) {
      keep(new HadoopInput(nameOf(path), 0));
      return;
    }
    for (FileStatus match : matches) {
      String local = localName(match.getPath());
      if (local != null) {
        addLocal(local);
      } else {
        add(files, match);
      }
    }
  }

  /** Hadoop would follow links in circles, and drop the names that its locale cannot spell. */
  private void addLocal(String top) {
    for (String name : new Inputs(List.of(top)).names()) {
      if (name.equals(top) || !isHadoopsOwn(Text.baseName(name))) {
        keep(new HadoopInput(name, sizeOf(name)));
      }
    }
  }

  private static long sizeOf(String name) {
    try {
      return Files.size(Text.path(name));
    } catch (IOException _) {
      return 0;
    }
  }

  private void add(FileSystem files, FileStatus status) throws IOException {
    Path path = status.getPath();
    FileStatus[] entries;
    try {
      entries = status.isDirectory() ? files.listStatus(path, Listing::counts) : null;
    } catch (AccessControlException | FileNotFoundException _) {
      entries = null;
    }
    if (entries == null) {
      keep(new HadoopInput(path.toString(), status.getLen()));
    } else if (has(entries, "data") && has(entries, "data.0")) {
      keep(
          new HadoopInput(
              path.toString(), Arrays.stream(entries).mapToLong(FileStatus::getLen).sum()));
    } else {
      Arrays.sort(entries);
      for (FileStatus entry : entries) {
        add(files, entry);
      }
    }
  }

  private void keep(HadoopInput input) {
    found.putIfAbsent(identityOf(input.name()), input);
  }

  /** {@code name} is as {@link #nameOf} gives it. */
  static Object identityOf(String name) {
    return name.startsWith("/") ? Inputs.identityOf(name) : name;
  }

  /** As a {@link HadoopInput} has it. */
  static String nameOf(Path path) {
    return Objects.requireNonNullElse(localName(path), path.toString());
  }

  private static boolean counts(Path entry) {
    String name = entry.getName();
    return !name.startsWith(".") && !isHadoopsOwn(name);
  }

  /** The mark of a finished job, or an upload that is under way. */
  private static boolean isHadoopsOwn(String name) {
    return name.equals("_SUCCESS") || name.endsWith("._COPYING_");
  }

  private static boolean has(FileStatus[] entries, String name) {
    return Arrays.stream(entries)
        .anyMatch(entry -> entry.isFile() && entry.getPath().getName().equals(name));
  }
}
