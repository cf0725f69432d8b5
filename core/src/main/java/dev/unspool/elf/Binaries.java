package dev.unspool.elf;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The binaries of one recording, each once. Only the thread that orders records adds to it. */
public final class Binaries {
  /** The number of the binary that stands for every address that nothing maps. */
  public static final int UNKNOWN = 0;

  private final FileSearch finder;
  private final List<Binary> all = new ArrayList<>();
  private final Map<String, Binary> byIdentity = new HashMap<>();
  private final Map<String, Image> byBuildId = new ConcurrentHashMap<>();

  /** The live processes that files have been looked for through. */
  private final Set<Integer> witnesses = ConcurrentHashMap.newKeySet();

  public Binaries(FileSearch finder) {
    this.finder = finder;
    intern(Binary.Kind.MEMORY, "[unknown]", null, 0, 0);
  }

  public FileSearch finder() {
    return finder;
  }

  public Binary get(int number) {
    return all.get(number);
  }

  public List<Binary> all() {
    return List.copyOf(all);
  }

  /**
   * The one binary with this name and build id.
   *
   * @param inode tells apart the files that had one path, where there is no build id; for the vdso,
   *     the word size of the process
   * @param pid a process that mapped it
   */
  public Binary intern(
      Binary.Kind kind, String name, @Nullable BuildId buildId, long inode, int pid) {
    String identity = kind + " " + (buildId == null ? inode : buildId.hex()) + " " + name;
    Binary binary = byIdentity.get(identity);
    if (binary == null) {
      binary =
          new Binary(
              all.size(), kind, name, buildId, pid, null, wanted -> search(wanted, inode, pid));
      all.add(binary);
      byIdentity.put(identity, binary);
    }
    return binary;
  }

  /** A new binary for a piece of code from the jitdump at {@code path}. */
  public Binary add(String path, JitLoad code) {
    Binary binary =
        new Binary(
            all.size(),
            Binary.Kind.JIT_LOAD,
            path,
            null,
            -1,
            code,
            _ -> new Binary.Search(new Image(code.asProgram(), path, finder), false));
    all.add(binary);
    return binary;
  }

  /** A process may be gone before its files are opened, while another of its container lives on. */
  private @Nullable ElfFile findThroughOthers(Binary binary, long inode) {
    if (binary.kind() == Binary.Kind.FILE && binary.buildId() != null) {
      witnesses.removeIf(pid -> !Files.exists(Path.of("/proc/" + pid)));
      for (int pid : witnesses) {
        ElfFile file = finder.find(binary, inode, pid).file();
        if (file != null) {
          return file;
        }
      }
    }
    return null;
  }

  private Binary.Search search(Binary binary, long inode, int pid) {
    FileSearch.Result result = finder.find(binary, inode, pid);
    ElfFile file = result.file();
    if (finder.live()) {
      file = file != null ? file : findThroughOthers(binary, inode);
      witnesses.add(pid);
    }
    if (file == null) {
      return new Binary.Search(null, result.mismatch());
    }
    Image image = new Image(file, binary.name(), finder);
    BuildId id = file.buildId();
    return new Binary.Search(
        id == null ? image : byBuildId.computeIfAbsent(id.hex(), _ -> image), false);
  }
}
