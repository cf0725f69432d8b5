package dev.unspool.input;

import dev.unspool.analysis.Analysis;
import dev.unspool.archive.Archive;
import dev.unspool.base.DiskCache;
import dev.unspool.base.FileTree;
import dev.unspool.base.LocalFiles;
import dev.unspool.base.TreePath;
import dev.unspool.base.Trust;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.finder.Debuginfod;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.PerfData;
import dev.unspool.symbol.Symbolizer;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Where the files are that give an input its stacks and names. All paths are absolute.
 *
 * @param symfs the folder that stands for the recorded machine's root
 * @param cache this machine's build-id cache, in perf's layout
 * @param files maps the input itself, and the binaries at their recorded paths
 * @param diskCache keeps for later runs what is slow to get out of the files
 */
public record SearchPaths(
    @Nullable TreePath symfs,
    List<TreePath> debugFolders,
    @Nullable TreePath cache,
    @Nullable TreePath kallsyms,
    @Nullable TreePath vmlinux,
    @Nullable Debuginfod servers,
    LocalFiles files,
    DiskCache diskCache) {
  public SearchPaths(
      @Nullable TreePath symfs,
      List<TreePath> debugFolders,
      @Nullable TreePath cache,
      @Nullable TreePath kallsyms,
      @Nullable TreePath vmlinux,
      @Nullable Debuginfod servers) {
    this(symfs, debugFolders, cache, kallsyms, vmlinux, servers, FileTree.LOCAL, DiskCache.NONE);
  }

  public SearchPaths with(DiskCache kept) {
    return new SearchPaths(symfs, debugFolders, cache, kallsyms, vmlinux, servers, files, kept);
  }

  /** The same places for one input of many, whose files are unmapped when the arena is closed. */
  public SearchPaths mappedIn(Arena arena) {
    LocalFiles own = new LocalFiles(arena);
    UnaryOperator<TreePath> moved = path -> path.isLocal() ? new TreePath(own, path.path()) : path;
    return new SearchPaths(
        symfs == null ? null : moved.apply(symfs),
        debugFolders.stream().map(moved).toList(),
        cache == null ? null : moved.apply(cache),
        kallsyms,
        vmlinux == null ? null : moved.apply(vmlinux),
        servers,
        own,
        diskCache);
  }

  /** Places that are all on this machine. */
  public static SearchPaths local(
      @Nullable String symfs,
      List<String> debugFolders,
      @Nullable String cache,
      @Nullable String kallsyms,
      @Nullable String vmlinux,
      @Nullable Debuginfod servers) {
    List<TreePath> folders = new ArrayList<>();
    for (String folder : debugFolders) {
      folders.add(TreePath.local(folder));
    }
    return new SearchPaths(
        local(symfs), folders, local(cache), local(kallsyms), local(vmlinux), servers);
  }

  private static @Nullable TreePath local(@Nullable String path) {
    return path == null ? null : TreePath.local(path);
  }

  /** The folder in which perf keeps copies of binaries, by these environment variables. */
  public static @Nullable String usualCache(Function<String, @Nullable String> variables) {
    String named = variables.apply("PERF_BUILDID_DIR");
    String home = variables.apply("HOME");
    return named != null ? named : home == null || home.isEmpty() ? null : home + "/.debug";
  }

  /** An archive's own files come first; a {@link #symfs} is still good for what it lacks. */
  SearchPaths within(Archive archive) {
    List<TreePath> folders = new ArrayList<>(debugFolders);
    if (symfs != null) {
      folders.addFirst(symfs);
    }
    return new SearchPaths(
        archive.root(),
        folders,
        cache,
        kallsyms != null || vmlinux != null ? kallsyms : archive.kallsyms(),
        vmlinux != null ? vmlinux : archive.vmlinux(),
        servers,
        files,
        diskCache);
  }

  Analysis analysisOf(PerfData data) {
    String release = data.header().text(Feature.OS_RELEASE);
    boolean sameKernel = release == null || release.equals(System.getProperty("os.version"));
    return new Analysis(data, finder(sameKernel), kallsyms, vmlinux);
  }

  /** For inputs that need not come from this boot. */
  public Symbolizer symbolizer() {
    return new Symbolizer(finder(false), kallsyms, vmlinux);
  }

  /** For what is running now. No server is asked, since sampling cannot wait for it. */
  public BinaryFinder liveFinder() {
    return BinaryFinder.local().with(debugFolders, null);
  }

  private BinaryFinder finder(boolean sameKernel) {
    TreePath own =
        cache != null && (!cache.isLocal() || Trust.allowsCache(cache.path())) ? cache : null;
    TreePath cached = symfs != null ? symfs.resolve(".debug") : own;
    return new BinaryFinder(
            symfs == null ? new TreePath(files, "") : symfs,
            cached == null ? List.of() : List.of(cached),
            sameKernel)
        .with(debugFolders, servers)
        .with(diskCache);
  }
}
