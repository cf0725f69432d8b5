package dev.unspool.elf;

import dev.unspool.base.Lazy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A binary's file and its separate debug file. There is one for each build id and layout, however
 * many paths and processes lead to it, so it is the key under which tables and names are cached.
 */
public final class Image {
  private final ElfFile file;
  private final String name;
  private final FileSearch finder;
  private final Lazy<Optional<ElfFile>> debugFile;
  private final Map<String, ElfFile> parts = new ConcurrentHashMap<>();
  private @Nullable String debugFault;

  /** {@code name} is the path that the process knew the file by. */
  public Image(ElfFile file, String name, FileSearch finder) {
    this.file = file;
    this.name = name;
    this.finder = finder;
    debugFile = new Lazy<>(() -> Optional.ofNullable(finder.debugFile(file, name)));
  }

  /** The file that was mapped. Its segments turn file offsets into virtual addresses. */
  public ElfFile file() {
    return file;
  }

  /** The path that a process knew the file by. */
  public String name() {
    return name;
  }

  /** Looked for on first use. */
  public @Nullable ElfFile debugFile() {
    return debugFile.get().orElse(null);
  }

  /** The file, or else its debug file, if it has a section of this name. */
  public @Nullable ElfFile withSection(String section) {
    ElfFile holder = file.section(section) != null ? file : debugFile();
    return holder != null && holder.section(section) != null ? holder : null;
  }

  /** The file, then its debug file if it has one. */
  public List<ElfFile> files() {
    ElfFile debug = debugFile();
    return debug == null ? List.of(file) : List.of(file, debug);
  }

  /** Notes a further file that is in use, and a path under a root at which it would be found. */
  public void addPart(String path, ElfFile part) {
    parts.putIfAbsent(path, part);
  }

  /** The split and shared debug files that have been needed so far. */
  public Map<String, ElfFile> parts() {
    return new TreeMap<>(parts);
  }

  /** Notes why some of its debug information is lost. The least cause stays, whatever the order. */
  public synchronized void noteDebugFault(String cause) {
    debugFault = debugFault == null || cause.compareTo(debugFault) < 0 ? cause : debugFault;
  }

  /** A warning, if debug information that has been needed so far could not be read. */
  public synchronized @Nullable String debugWarning() {
    return debugFault == null
        ? null
        : ("some inlined functions or lines of " + name + " are unknown, ")
            + ("since its debug information cannot all be read: " + debugFault);
  }

  /** Finds the further files that this one refers to. */
  public FileSearch finder() {
    return finder;
  }
}
