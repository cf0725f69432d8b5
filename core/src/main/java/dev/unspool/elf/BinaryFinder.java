package dev.unspool.elf;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.Mounts;
import dev.unspool.base.Text;
import dev.unspool.base.Trust;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where files are looked for. A file whose build id differs from the wanted one is never given.
 *
 * @param symfs the folder that stands for the recorded machine's root, or "" for this machine's
 * @param caches build-id caches in perf's layout
 * @param sameKernel whether the recording may come from the kernel that is running
 * @param live whether the recorded processes are still running here
 * @param debugFolders further places, searched when the usual ones fail
 * @param servers asked last
 */
public record BinaryFinder(
    String symfs,
    List<String> caches,
    boolean sameKernel,
    boolean live,
    DebugFolders debugFolders,
    @Nullable Debuginfod servers) {
  private static final String DEBUG_FOLDER = "/usr/lib/debug";

  record Result(@Nullable ElfFile file, boolean mismatch) {}

  public BinaryFinder(String symfs, List<String> caches, boolean sameKernel, boolean live) {
    this(symfs, caches, sameKernel, live, new DebugFolders(List.of()), null);
  }

  /** Looks on this machine alone, and in no cache. */
  public static BinaryFinder local() {
    return new BinaryFinder("", List.of(), true, false);
  }

  /** This finder, with further places to look. */
  public BinaryFinder with(List<String> folders, @Nullable Debuginfod debuginfod) {
    return new BinaryFinder(symfs, caches, sameKernel, live, new DebugFolders(folders), debuginfod);
  }

  Result find(Binary binary, long inode, int pid) {
    BuildId wanted = binary.buildId();
    boolean mismatch = false;
    for (String path : places(binary, inode, pid)) {
      ElfFile file = open(path);
      if (file != null && (wanted == null || file.isBuild(wanted))) {
        return new Result(file, false);
      }
      mismatch |= file != null;
    }
    if (live && binary.kind() == Binary.Kind.FILE) {
      String name = binary.name();
      ElfFile removed =
          LiveFiles.open(pid, name.endsWith(LiveFiles.DELETED) ? name : name + LiveFiles.DELETED);
      if (removed != null && (wanted == null || removed.isBuild(wanted))) {
        return new Result(removed, false);
      }
    }
    if (binary.kind() == Binary.Kind.VDSO && (wanted != null || (sameKernel && symfs.isEmpty()))) {
      ElfFile own = Vdso.of(live && inode == 4 ? Integer.toString(pid) : "self");
      if (own != null && (wanted == null ? own.wordSize() == inode : own.isBuild(wanted))) {
        return new Result(own, false);
      }
    }
    ElfFile found = wanted == null ? null : findByBuildId(binary, wanted);
    return new Result(found, found == null && mismatch);
  }

  private List<String> places(Binary binary, long inode, int pid) {
    List<String> places = new ArrayList<>();
    Binary.Kind kind = binary.kind();
    if ((kind == Binary.Kind.FILE || kind == Binary.Kind.MODULE) && binary.name().startsWith("/")) {
      if (live) {
        places.add("/proc/" + pid + "/root" + binary.name());
      }
      places.add(symfs + binary.name());
    } else if (kind == Binary.Kind.VDSO && !symfs.isEmpty()) {
      places.add(symfs + vdsoPath(inode));
    }
    BuildId id = binary.buildId();
    if (id != null) {
      places.addAll(cached(id, kind == Binary.Kind.VDSO ? "vdso" : "elf"));
      places.add(symfs + DEBUG_FOLDER + "/.build-id/" + id.asPath());
      if (kind == Binary.Kind.KERNEL) {
        places.addAll(List.of("vmlinux", symfs + "/boot/vmlinux"));
      }
    }
    return places;
  }

  /** The jitdump that a process mapped from this path, or one of its name in the user's folders. */
  public @Nullable JitDump jitDump(String path) {
    JitDump dump = !symfs.isEmpty() || isRuntimesOwn(path) ? JitDump.open(symfs + path) : null;
    for (String folder : debugFolders.paths()) {
      dump = dump != null ? dump : JitDump.open(folder + "/" + Text.baseName(path));
    }
    return dump;
  }

  /** Where the perf map with this recorded path may be read from. */
  public List<String> perfMapPlaces(String path) {
    List<String> places = new ArrayList<>(symfs.isEmpty() ? List.of() : List.of(symfs + path));
    // For an archive, that pid was another process's here.
    if (!Mounts.covers(symfs) && isRuntimesOwn(path)) {
      places.add(path);
    }
    return places;
  }

  /** A recording knows no users, so only a process that still runs can vouch for its file. */
  private static boolean isRuntimesOwn(String path) {
    String pid = Text.baseName(path).replaceAll("\\D", "");
    return path.startsWith("/")
        && path.indexOf('\0') < 0
        && Trust.allowsLeftover(Text.path(path), Trust.ownerOf(pid));
  }

  /** Where under {@link #symfs} the vdso is looked for. */
  public static String vdsoPath(long wordSize) {
    return wordSize == 4 ? "/[vdso32]" : "/[vdso]";
  }

  /** Where under {@link #symfs} a build's debug file is looked for first. */
  public static String debugPath(BuildId id) {
    return DEBUG_FOLDER + "/.build-id/" + id.asPath() + ".debug";
  }

  private @Nullable ElfFile findByBuildId(Binary binary, BuildId id) {
    if (binary.kind().isKernel()) {
      // Its addresses are no file offsets, so a debug file will do. No server is asked: kallsyms
      // has the names, and a kernel's debug file takes minutes to fetch.
      ElfFile debug = localDebugFile(id);
      return debug != null ? debug : firstOfBuild(debugFolders.filesOf(id), id, _ -> true);
    }
    ElfFile file = firstOfBuild(debugFolders.filesOf(id), id, ElfFile::hasCode);
    return file != null ? file : fetch(id, Debuginfod.EXECUTABLE, binary.name());
  }

  /**
   * The paths at which the caches may hold a file: in the build's folder, or of old in its place.
   */
  public List<String> cached(BuildId id, String name) {
    List<String> places = new ArrayList<>();
    for (String cache : caches) {
      places.add(cache + "/.build-id/" + id.asPath() + "/" + name);
      places.add(cache + "/.build-id/" + id.asPath());
    }
    return places;
  }

  /** The debug file of a build, from the build-id folders, the user's folders or a server. */
  public @Nullable ElfFile debugFile(BuildId id) {
    ElfFile found = localDebugFile(id);
    return found != null ? found : fetch(id, Debuginfod.DEBUG_INFO, id.hex());
  }

  @Nullable ElfFile debugFile(ElfFile file, String name) {
    BuildId id = file.buildId();
    ElfFile found = id == null ? null : localDebugFile(id);
    found = found != null ? found : linkedDebugFile(file, name);
    boolean worthFetching = !file.hasDwarf() && !file.isRelocatable() && name.startsWith("/");
    return found == null && id != null && worthFetching
        ? fetch(id, Debuginfod.DEBUG_INFO, name)
        : found;
  }

  private @Nullable ElfFile localDebugFile(BuildId id) {
    List<String> places = new ArrayList<>();
    places.add(symfs + debugPath(id));
    for (String folder : debugFolders.paths()) {
      places.add(folder + "/.build-id/" + id.asPath() + ".debug");
    }
    places.addAll(cached(id, "debug"));
    ElfFile found = firstOfBuild(places, id, _ -> true);
    if (found != null || debugFolders.paths().isEmpty()) {
      return found;
    }
    List<String> copies = debugFolders.filesOf(id);
    found = firstOfBuild(copies, id, ElfFile::hasDwarf);
    return found != null
        ? found
        : firstOfBuild(copies, id, file -> file.section(".symtab") != null);
  }

  private @Nullable ElfFile linkedDebugFile(ElfFile file, String name) {
    String linked;
    long checksum;
    try {
      Cursor link = new Cursor(file.bytes(".gnu_debuglink"));
      linked = link.string();
      checksum = link.seek((link.position() + 3) & ~3).u32();
    } catch (Malformed absentOrCut) {
      return null;
    }
    String folder = name.substring(0, name.lastIndexOf('/') + 1);
    List<String> places = new ArrayList<>();
    for (String place : List.of(folder, folder + ".debug/", DEBUG_FOLDER + folder)) {
      places.add(symfs + place + linked);
    }
    for (String place : debugFolders.paths()) {
      places.add(place + "/" + linked);
    }
    places.remove(symfs + name);
    BuildId id = file.buildId();
    for (String path : places) {
      ElfFile debug = open(path);
      if (debug != null && (id != null ? debug.isBuild(id) : debug.content().crc32() == checksum)) {
        return debug;
      }
    }
    return null;
  }

  private @Nullable ElfFile fetch(BuildId id, String kind, String name) {
    return servers == null ? null : servers.fetch(id, kind, name);
  }

  private static @Nullable ElfFile firstOfBuild(
      List<String> paths, BuildId id, Predicate<ElfFile> suits) {
    for (String path : paths) {
      ElfFile file = open(path);
      if (file != null && file.isBuild(id) && suits.test(file)) {
        return file;
      }
    }
    return null;
  }

  /** The ELF file at a path of this machine, if there is a readable one. */
  public static @Nullable ElfFile open(String path) {
    try {
      if (Mounts.covers(path)) {
        return ElfFile.of(Mounts.open(path));
      }
      return PackedElf.isPackedModule(path)
          ? ElfFile.of(PackedElf.module(path))
          : ElfFile.open(Text.path(path));
    } catch (IOException | Malformed unusable) {
      return null;
    }
  }
}
