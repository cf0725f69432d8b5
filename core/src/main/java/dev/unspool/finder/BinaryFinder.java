package dev.unspool.finder;

import dev.unspool.base.Cursor;
import dev.unspool.base.DiskCache;
import dev.unspool.base.FileStat;
import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import dev.unspool.base.Trust;
import dev.unspool.base.Zip;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.FileSearch;
import dev.unspool.elf.Fingerprint;
import dev.unspool.elf.JitDump;
import dev.unspool.elf.Sighting;
import dev.unspool.linux.Proc;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Where files are looked for. {@link Candidates} says which of them will do.
 *
 * @param root the folder that stands for the recorded machine's root
 * @param caches build-id caches in perf's layout
 * @param sameKernel whether the recording may come from the kernel that is running
 * @param debugFolders further places, searched when the usual ones fail
 * @param servers asked last
 * @param diskCache keeps for later runs what is slow to get out of the files
 */
public record BinaryFinder(
    TreePath root,
    List<TreePath> caches,
    boolean sameKernel,
    DebugFolders debugFolders,
    @Nullable Debuginfod servers,
    DiskCache diskCache)
    implements FileSearch {
  private static final String DEBUG_FOLDER = "/usr/lib/debug";

  public BinaryFinder(TreePath root, List<TreePath> caches, boolean sameKernel) {
    this(root, caches, sameKernel, new DebugFolders(List.of()), null, DiskCache.NONE);
  }

  /** Looks on this machine alone, and in no cache. */
  public static BinaryFinder local() {
    return new BinaryFinder(TreePath.ROOT, List.of(), true);
  }

  /** This finder, with further places to look. */
  public BinaryFinder with(List<TreePath> folders, @Nullable Debuginfod debuginfod) {
    return new BinaryFinder(
        root, caches, sameKernel, new DebugFolders(folders), debuginfod, diskCache);
  }

  public BinaryFinder with(DiskCache cache) {
    return new BinaryFinder(root, caches, sameKernel, debugFolders, servers, cache);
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
  public Found find(Binary binary) {
    Candidates candidates = new Candidates(binary, isThisMachine());
    ElfFile file = atItsPath(binary, candidates);
    file = file != null ? file : candidates.firstOf(keptCopies(binary));
    if (file == null && binary.kind() == Binary.Kind.VDSO) {
      file = runningVdso(binary);
    }
    BuildId id = binary.buildId();
    if (file == null && id != null) {
      file = findByBuildId(binary, id, candidates);
    } else if (file == null && binary.identity().isVerifiable()) {
      List<TreePath> namesakes = new ArrayList<>();
      folders().forEach(folder -> namesakes.add(folder.resolve(Text.baseName(binary.name()))));
      file = new Candidates(binary, false).firstOf(namesakes);
    }
    return new Found(file, candidates.problem());
  }

  private @Nullable ElfFile atItsPath(Binary binary, Candidates candidates) {
    Binary.Kind kind = binary.kind();
    if (kind == Binary.Kind.VDSO && !isThisMachine()) {
      return candidates.atOwn(root.resolve(vdsoPath(binary.identity().wordSize())));
    } else if ((kind != Binary.Kind.FILE && kind != Binary.Kind.MODULE)
        || !binary.name().startsWith("/")) {
      return null;
    }
    ElfFile file = root.isLocal() ? null : candidates.atOwn(root.resolve(pathOfOne(binary)));
    return file != null ? file : candidates.atOwn(root.resolve(binary.name()));
  }

  /** Where an archive has a file that must not pass for the others of its name. */
  public static String pathOfOne(Binary binary) {
    return binary.name() + "@" + binary.identity().key();
  }

  private List<TreePath> keptCopies(Binary binary) {
    List<TreePath> places = new ArrayList<>();
    BuildId id = binary.buildId();
    if (id != null) {
      places.addAll(cached(id, binary.kind() == Binary.Kind.VDSO ? "vdso" : "elf"));
      places.add(root.resolve(DEBUG_FOLDER + "/.build-id/" + id.asPath()));
      if (binary.kind() == Binary.Kind.KERNEL) {
        places.addAll(List.of(TreePath.local("vmlinux"), root.resolve("/boot/vmlinux")));
      }
    }
    if (Fingerprint.isKnown(binary.identity().fingerprint())) {
      for (TreePath cache : caches) {
        places.add(cache.resolve(binary.identity().cachePath()));
      }
    }
    return places;
  }

  private @Nullable ElfFile runningVdso(Binary binary) {
    BuildId wanted = binary.buildId();
    ElfFile own = wanted != null || (sameKernel && isThisMachine()) ? Vdso.of("self") : null;
    return own != null
            && (wanted == null
                ? own.wordSize() == binary.identity().wordSize()
                : own.isBuild(wanted))
        ? own
        : null;
  }

  @Override
  public @Nullable Zip zipAt(String path) {
    try {
      return Zip.of(path, root.resolve(path).open());
    } catch (IOException | Malformed unreadable) {
      return null;
    }
  }

  @Override
  public @Nullable JitDump jitDump(String path) {
    JitDump dump = !isThisMachine() || isRuntimesOwn(path) ? JitDump.at(root.resolve(path)) : null;
    for (TreePath folder : folders()) {
      dump = dump != null ? dump : JitDump.at(folder.resolve(Text.baseName(path)));
    }
    return dump;
  }

  /** Where the perf map of a binary of kind {@code JIT} may be read from. */
  public List<TreePath> perfMapPlaces(Binary code) {
    String path = code.name();
    if (!root.isLocal()) { // for an archive, that pid was another process's here
      return List.of(root.resolve(pathOfOne(code)), root.resolve(path));
    }
    List<TreePath> places =
        new ArrayList<>(isThisMachine() ? List.of() : List.of(root.resolve(path)));
    if (code.perfMap() == null && isRuntimesOwn(path) && !isAnotherHolders(code)) {
      places.add(TreePath.local(path));
    }
    return places;
  }

  /** By its date. For a process that was attached to, only /proc can tell when it started. */
  private static boolean isAnotherHolders(Binary code) {
    Sighting start = code.sighting();
    long started = start.earliest();
    if (code.identity().generation() == 0 && start.latest() != Long.MAX_VALUE) {
      long running = Proc.started(start.pid());
      started = running <= start.latest() ? running : started;
    }
    FileStat map = FileStat.at(code.name());
    return map != null
        && (map.modified() + 2 * FileStat.TICK < started
            || map.modified() + 2 * FileStat.TICK >= code.succeeded());
  }

  /** A recording knows no users, so only a process that still runs can vouch for its file. */
  private static boolean isRuntimesOwn(String path) {
    String pid = Text.baseName(path).replaceAll("\\D", "");
    return path.startsWith("/")
        && path.indexOf('\0') < 0
        && Trust.allowsLeftover(Text.path(path), Trust.ownerOf(pid));
  }

  /** Where under {@link #root} the vdso is looked for. */
  public static String vdsoPath(int wordSize) {
    return wordSize == 4 ? "/[vdso32]" : "/[vdso]";
  }

  private @Nullable ElfFile findByBuildId(Binary binary, BuildId id, Candidates candidates) {
    if (binary.kind().isKernel()) {
      // Its addresses are no file offsets, so a debug file will do. No server is asked: kallsyms
      // has the names, and a kernel's debug file takes minutes to fetch.
      ElfFile debug = localDebugFile(id);
      return debug != null ? debug : firstOfBuild(debugFolders.filesOf(id), id, _ -> true);
    }
    ElfFile file =
        firstOfBuild(
            debugFolders.filesOf(id), id, copy -> copy.hasCode() && candidates.check(copy) != null);
    return file != null ? file : candidates.check(fetch(id, Debuginfod.EXECUTABLE, binary.name()));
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
