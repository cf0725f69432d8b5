package dev.unspool.finder;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import dev.unspool.base.Trust;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.FileSearch;
import dev.unspool.elf.JitDump;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where files are looked for. A file whose build id differs from the wanted one is never given.
 *
 * @param root the folder that stands for the recorded machine's root
 * @param caches build-id caches in perf's layout
 * @param sameKernel whether the recording may come from the kernel that is running
 * @param live whether the recorded processes are still running here
 * @param debugFolders further places, searched when the usual ones fail
 * @param servers asked last
 */
public record BinaryFinder(
    TreePath root,
    List<TreePath> caches,
    boolean sameKernel,
    boolean live,
    DebugFolders debugFolders,
    @Nullable Debuginfod servers)
    implements FileSearch {
  private static final String DEBUG_FOLDER = "/usr/lib/debug";

  public BinaryFinder(TreePath root, List<TreePath> caches, boolean sameKernel, boolean live) {
    this(root, caches, sameKernel, live, new DebugFolders(List.of()), null);
  }

  /** Looks on this machine alone, and in no cache. */
  public static BinaryFinder local() {
    return new BinaryFinder(TreePath.ROOT, List.of(), true, false);
  }

  /** This finder, with further places to look. */
  public BinaryFinder with(List<TreePath> folders, @Nullable Debuginfod debuginfod) {
    return new BinaryFinder(root, caches, sameKernel, live, new DebugFolders(folders), debuginfod);
  }

  /** Whether recorded paths are taken for this machine's own. */
  public boolean isThisMachine() {
    return root.equals(TreePath.ROOT);
  }

  @Override
  public List<TreePath> folders() {
    return debugFolders.paths();
  }

  @Override
  public Result find(Binary binary, long inode, int pid) {
    BuildId wanted = binary.buildId();
    boolean mismatch = false;
    for (TreePath path : places(binary, inode, pid)) {
      ElfFile file = ElfFile.at(path);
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
    if (binary.kind() == Binary.Kind.VDSO && (wanted != null || (sameKernel && isThisMachine()))) {
      ElfFile own = Vdso.of(live && inode == 4 ? Integer.toString(pid) : "self");
      if (own != null && (wanted == null ? own.wordSize() == inode : own.isBuild(wanted))) {
        return new Result(own, false);
      }
    }
    ElfFile found = wanted == null ? null : findByBuildId(binary, wanted);
    return new Result(found, found == null && mismatch);
  }

  private List<TreePath> places(Binary binary, long inode, int pid) {
    List<TreePath> places = new ArrayList<>();
    Binary.Kind kind = binary.kind();
    if ((kind == Binary.Kind.FILE || kind == Binary.Kind.MODULE) && binary.name().startsWith("/")) {
      if (live) {
        places.add(TreePath.local("/proc/" + pid + "/root" + binary.name()));
      }
      places.add(root.resolve(binary.name()));
    } else if (kind == Binary.Kind.VDSO && !isThisMachine()) {
      places.add(root.resolve(vdsoPath(inode)));
    }
    BuildId id = binary.buildId();
    if (id != null) {
      places.addAll(cached(id, kind == Binary.Kind.VDSO ? "vdso" : "elf"));
      places.add(root.resolve(DEBUG_FOLDER + "/.build-id/" + id.asPath()));
      if (kind == Binary.Kind.KERNEL) {
        places.addAll(List.of(TreePath.local("vmlinux"), root.resolve("/boot/vmlinux")));
      }
    }
    return places;
  }

  @Override
  public @Nullable JitDump jitDump(String path) {
    JitDump dump = !isThisMachine() || isRuntimesOwn(path) ? JitDump.at(root.resolve(path)) : null;
    for (TreePath folder : folders()) {
      dump = dump != null ? dump : JitDump.at(folder.resolve(Text.baseName(path)));
    }
    return dump;
  }

  /** Where the perf map with this recorded path may be read from. */
  public List<TreePath> perfMapPlaces(String path) {
    List<TreePath> places =
        new ArrayList<>(isThisMachine() ? List.of() : List.of(root.resolve(path)));
    // For an archive, that pid was another process's here.
    if (root.isLocal() && isRuntimesOwn(path)) {
      places.add(TreePath.local(path));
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

  /** Where under {@link #root} the vdso is looked for. */
  public static String vdsoPath(long wordSize) {
    return wordSize == 4 ? "/[vdso32]" : "/[vdso]";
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
  public List<TreePath> cached(BuildId id, String name) {
    List<TreePath> places = new ArrayList<>();
    for (TreePath cache : caches) {
      places.add(cache.resolve(".build-id/" + id.asPath() + "/" + name));
      places.add(cache.resolve(".build-id/" + id.asPath()));
    }
    return places;
  }

  @Override
  public @Nullable ElfFile debugFile(BuildId id) {
    ElfFile found = localDebugFile(id);
    return found != null ? found : fetch(id, Debuginfod.DEBUG_INFO, id.hex());
  }

  @Override
  public @Nullable ElfFile debugFile(ElfFile file, String name) {
    BuildId id = file.buildId();
    ElfFile found = id == null ? null : localDebugFile(id);
    found = found != null ? found : linkedDebugFile(file, name);
    boolean worthFetching = !file.hasDwarf() && !file.isRelocatable() && name.startsWith("/");
    return found == null && id != null && worthFetching
        ? fetch(id, Debuginfod.DEBUG_INFO, name)
        : found;
  }

  private @Nullable ElfFile localDebugFile(BuildId id) {
    List<TreePath> places = new ArrayList<>();
    places.add(root.resolve(id.debugPath()));
    for (TreePath folder : folders()) {
      places.add(folder.resolve(".build-id/" + id.asPath() + ".debug"));
    }
    places.addAll(cached(id, "debug"));
    ElfFile found = firstOfBuild(places, id, _ -> true);
    if (found != null || folders().isEmpty()) {
      return found;
    }
    List<TreePath> copies = debugFolders.filesOf(id);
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
    List<TreePath> places = new ArrayList<>();
    for (String place : List.of(folder, folder + ".debug/", DEBUG_FOLDER + folder)) {
      places.add(root.resolve(place + linked));
    }
    for (TreePath place : folders()) {
      places.add(place.resolve(linked));
    }
    places.remove(root.resolve(name));
    BuildId id = file.buildId();
    for (TreePath path : places) {
      ElfFile debug = ElfFile.at(path);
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
      List<TreePath> paths, BuildId id, Predicate<ElfFile> suits) {
    for (TreePath path : paths) {
      ElfFile file = ElfFile.at(path);
      if (file != null && file.isBuild(id) && suits.test(file)) {
        return file;
      }
    }
    return null;
  }
}
