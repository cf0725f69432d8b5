package dev.unspool.input;

import dev.unspool.base.Text;
import dev.unspool.perfdata.PerfData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the inputs in folders, each once. */
public final class Inputs {
  /** By what tells one file from another, however it is spelled or linked. */
  private final Map<Object, String> found = new LinkedHashMap<>();

  private int repeats;

  /**
   * Each folder stands for the files in and below it. Hidden files and links to folders are left
   * out there.
   */
  public Inputs(List<String> names) {
    names.forEach(this::add);
  }

  /** In the order in which they were named. */
  public List<String> names() {
    return List.copyOf(found.values());
  }

  /** How many times a file was named again. */
  public int repeats() {
    return repeats;
  }

  /** Takes a file out, and tells whether it was among them. */
  public boolean remove(String name) {
    return found.remove(identityOf(name)) != null;
  }

  /** Equal for all names of a file. A name that leads nowhere stands for itself. */
  public static Object identityOf(String name) {
    Path path = PerfData.pathOf(name);
    try {
      return Files.readAttributes(path, BasicFileAttributes.class).fileKey();
    } catch (IOException _) {
      return path.normalize();
    }
  }

  /** As {@code perf record --threads} leaves it. */
  private static boolean isRecording(Path folder) {
    return Files.isRegularFile(folder.resolve("data")) && Files.exists(folder.resolve("data.0"));
  }

  private void add(String name) {
    Path path = PerfData.pathOf(name);
    if (!Files.isDirectory(path) || isRecording(path)) {
      addFile(name);
      return;
    }
    try (Stream<Path> entries = Files.list(path)) {
      for (Path entry : entries.sorted().toList()) {
        String base = Text.baseName(Text.name(entry));
        boolean counts =
            Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS) || Files.isRegularFile(entry);
        if (counts && !base.startsWith(".")) {
          add(name + (name.endsWith("/") ? "" : "/") + base);
        }
      }
    } catch (IOException _) {
      addFile(name); // to be named as unreadable when its turn comes
    }
  }

  private void addFile(String name) {
    repeats += found.putIfAbsent(identityOf(name), name) == null ? 0 : 1;
  }
}
