package dev.unspool.finder;

import dev.unspool.base.FileTree;
import dev.unspool.base.Lazy;
import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.PackedElf;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;

/** Folders that the user named. Their files may have any names: they are known by build id. */
public final class DebugFolders {
  /** The search goes breadth first, and stops here in case someone names the root. */
  private static final int MAX_ENTRIES = 200_000;

  private static final byte[] MAGIC = {0x7f, 'E', 'L', 'F'};

  private final List<TreePath> paths;
  private final Lazy<Map<String, List<TreePath>>> byBuildId = new Lazy<>(this::scan);

  public DebugFolders(List<TreePath> paths) {
    this.paths = List.copyOf(paths);
  }

  public List<TreePath> paths() {
    return paths;
  }

  /** The files of a build, stripped or not. The first call looks at every file. */
  List<TreePath> filesOf(BuildId id) {
    return paths.isEmpty() ? List.of() : byBuildId.get().getOrDefault(id.padded(), List.of());
  }

  private Map<String, List<TreePath>> scan() {
    Map<String, List<TreePath>> found = new HashMap<>();
    Queue<Path> folders = new ArrayDeque<>();
    FileTree local = FileTree.LOCAL;
    for (TreePath path : paths) {
      if (path.isLocal()) { // another tree cannot be listed
        folders.add(Text.path(path.path()));
        local = path.tree();
      }
    }
    for (int seen = 0; !folders.isEmpty() && seen < MAX_ENTRIES; ) {
      for (Path entry : list(folders.remove())) {
        seen++;
        if (Files.isDirectory(entry, LinkOption.NOFOLLOW_LINKS)) {
          folders.add(entry);
        } else if (isElf(entry)) {
          TreePath place = new TreePath(local, Text.name(entry));
          ElfFile file =
              ElfFile.at(TreePath.local(place.path())); // no arena holds what is of no use
          BuildId id = file == null ? null : file.buildId();
          if (id != null) {
            found.computeIfAbsent(id.padded(), _ -> new ArrayList<>()).add(place);
          }
        }
      }
    }
    return found;
  }

  private static List<Path> list(Path folder) {
    List<Path> entries = new ArrayList<>();
    try (DirectoryStream<Path> stream = Files.newDirectoryStream(folder)) {
      stream.forEach(entries::add);
    } catch (IOException | DirectoryIteratorException unreadable) {
      // The other folders are still searched.
    }
    entries.sort(null);
    return entries;
  }

  /** Keeps the object files and sources of a build tree from being mapped. */
  private static boolean isElf(Path file) {
    String name = file.toString();
    if (name.endsWith(".o") || name.endsWith(".dwo") || !Files.isRegularFile(file)) {
      return false;
    }
    try (InputStream in = Files.newInputStream(file)) {
      return PackedElf.isPackedModule(name) || Arrays.equals(in.readNBytes(MAGIC.length), MAGIC);
    } catch (IOException unreadable) {
      return false;
    }
  }
}
