package dev.unspool.spark;

import dev.unspool.base.FileTree;
import dev.unspool.base.Lazy;
import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import dev.unspool.base.Text;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.ElfFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.jspecify.annotations.Nullable;

/**
 * Makes a folder of binaries on any of Hadoop's file systems look like perf's build-id cache. An
 * executor fetches a file when one of its tasks first needs it, and keeps it for all of them.
 */
final class BinaryStore implements FileTree {
  private static final Pattern ASKED =
      Pattern.compile("\\.build-id/(\\p{XDigit}{2})/(\\p{XDigit}+)[./](elf|vdso|debug|kallsyms)");

  /** The executors of an SQL session may outlive the upload of a file. */
  private static final Duration MISS_LIFETIME = Duration.ofMinutes(10);

  private static final Map<String, Lazy<Answer>> ANSWERS = new ConcurrentHashMap<>();

  private record Answer(@Nullable MappedFile file, Instant given) {
    boolean isStale() {
      return file == null && given.plus(MISS_LIFETIME).isBefore(Instant.now());
    }
  }

  private final FileSystem files;
  private final Path top;

  BinaryStore(FileSystem files, Path top) {
    this.files = files;
    this.top = top;
  }

  /** A fault of the file system fails the task, lest the result depend on the moment. */
  @Override
  public MappedFile open(String path) throws NoSuchFileException {
    MappedFile file = file(FileTree.normal(path));
    if (file == null) {
      throw new NoSuchFileException(path);
    }
    return file;
  }

  @Nullable MappedFile file(String name) {
    Matcher asked = ASKED.matcher(name);
    if (!asked.matches()) {
      return null;
    }
    BuildId id = new BuildId(asked.group(1) + asked.group(2));
    MappedFile file = find(id, asked.group(3));
    return file != null ? file : find(id.withoutPadding(), asked.group(3));
  }

  /** A binary that was not stripped is its own debug file, under either name. */
  private @Nullable MappedFile find(BuildId id, String kind) {
    MappedFile file = once(id, kind);
    if (file != null || kind.equals("kallsyms")) {
      return file;
    }
    boolean wantsCode = !kind.equals("debug");
    MappedFile other = once(id, wantsCode ? "debug" : "elf");
    try {
      ElfFile elf = other == null ? null : ElfFile.of(other);
      return elf != null && (wantsCode ? elf.hasCode() : hasNames(elf)) ? other : null;
    } catch (Malformed _) {
      return null;
    }
  }

  private static boolean hasNames(ElfFile file) {
    return file.hasDwarf() || file.section(".symtab") != null;
  }

  private @Nullable MappedFile once(BuildId id, String kind) {
    Lazy<Answer> answer =
        ANSWERS.compute(
            top + " " + id + " " + kind,
            (_, old) -> old == null || isStale(old) ? new Lazy<>(() -> ask(id, kind)) : old);
    return answer.get().file();
  }

  private static boolean isStale(Lazy<Answer> answer) {
    Answer known = answer.peek();
    return known != null && known.isStale();
  }

  private Answer ask(BuildId id, String kind) {
    try {
      Path path = locate(id, kind);
      return new Answer(path == null ? null : fetch(path), Instant.now());
    } catch (IOException problem) {
      throw new UncheckedIOException(
          "cannot fetch build " + id + " from " + top + ": " + problem.getMessage(), problem);
    }
  }

  /** In perf's cache a build has a folder where gdb's has the binary; debuginfod's is flat. */
  private @Nullable Path locate(BuildId id, String kind) throws IOException {
    Path build = new Path(top, ".build-id/" + id.asPath());
    FileStatus status = Listing.statusOf(files, build);
    if (status != null && status.isDirectory() && isFile(new Path(build, kind))) {
      return new Path(build, kind);
    }
    return switch (kind) {
      case "kallsyms" -> null;
      case "debug" -> firstFile(build.suffix(".debug"), new Path(top, id + "/debuginfo"));
      default -> firstFile(build, new Path(top, id + "/executable"));
    };
  }

  private @Nullable Path firstFile(Path first, Path second) throws IOException {
    return isFile(first) ? first : isFile(second) ? second : null;
  }

  /** With an empty file, debuginfod's client notes that it found none. */
  private boolean isFile(Path path) throws IOException {
    FileStatus status = Listing.statusOf(files, path);
    return status != null && status.isFile() && status.getLen() > 0;
  }

  private MappedFile fetch(Path path) throws IOException {
    String local = Listing.localName(path);
    if (local != null) {
      return MappedFile.open(Text.path(local));
    }
    java.nio.file.Path copy = Files.createTempFile(ExecutorState.scratch(), "binary", "");
    try (InputStream in = files.open(path)) {
      Files.copy(in, copy, StandardCopyOption.REPLACE_EXISTING);
      return MappedFile.open(copy);
    } finally {
      Files.deleteIfExists(copy); // the mapping keeps its bytes
    }
  }
}
