package dev.unspool.record.mapping;

import dev.unspool.base.FileStat;
import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.MappedCode;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.MmapRecord;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reaches the file that a process has just mapped, in whatever container it lives. */
final class LiveFiles {
  /** A path that leads to the file for now. */
  record Reached(String path, FileStat stat) {}

  /** A process may be gone before its files are opened, while another of its container lives on. */
  private final Set<Integer> witnesses = new LinkedHashSet<>();

  /** For a record that has a build id, by which a file is known wherever it lies. */
  @Nullable ElfFile ofBuild(MmapRecord mmap) {
    ElfFile file = firstOfBuild(List.of(rootOf(mmap.pid()) + mmap.name()), mmap);
    if (file != null) {
      witnesses.add(mmap.pid());
      return file;
    }
    file = firstOfBuild(linksTo(mmap), mmap);
    witnesses.removeIf(pid -> !Files.exists(Path.of("/proc/" + pid)));
    List<String> others = new ArrayList<>(List.of(rootOf(mmap.tid()) + mmap.name(), mmap.name()));
    witnesses.forEach(pid -> others.add(rootOf(pid) + mmap.name()));
    return file != null ? file : firstOfBuild(others, mmap);
  }

  private static @Nullable ElfFile firstOfBuild(List<String> paths, MmapRecord mmap) {
    for (String path : paths) {
      ElfFile file = ElfFile.at(TreePath.local(path));
      if (file != null && file.isBuild(new BuildId(mmap.file().buildId())) && fits(file, mmap)) {
        return file;
      }
    }
    return null;
  }

  static boolean fits(ElfFile file, MmapRecord mmap) {
    return mmap.isWritable()
        || new MappedCode(mmap.start(), mmap.length(), mmap.offset()).fits(file);
  }

  /**
   * For a record that has an inode. The file must not have been written since it was mapped, at the
   * time of day {@code mapped}. At a path it may also have been replaced, by one that was given the
   * same inode or an old date, so there its ctime counts.
   */
  static @Nullable Reached ofInode(MmapRecord mmap, long mapped) {
    long inode = mmap.file().inode();
    Reached theirs = unchangedAt(rootOf(mmap.pid()) + mmap.name(), mapped);
    theirs = theirs != null ? theirs : unchangedAt(rootOf(mmap.tid()) + mmap.name(), mapped);
    if (theirs != null && theirs.stat().hasInode(inode)) {
      return theirs;
    }
    for (String link : linksTo(mmap)) {
      FileStat stat = FileStat.at(link);
      if (stat != null && stat.hasInode(inode) && !isSince(stat.modified(), mapped)) {
        return new Reached(link, stat);
      }
    }
    Reached ours = unchangedAt(mmap.name(), mapped);
    // An overlay file system may give stat another inode than it gives the record.
    return ours != null && ours.stat().hasInode(inode) ? ours : theirs;
  }

  private static @Nullable Reached unchangedAt(String path, long mapped) {
    FileStat stat = FileStat.at(path);
    return stat == null || isSince(stat.changed(), mapped) ? null : new Reached(path, stat);
  }

  /** A date in the future is that of a file server's clock, and says nothing. */
  private static boolean isSince(long date, long mapped) {
    return date > mapped && date <= FileStat.now();
  }

  /**
   * The kernel's links to a file that may have no path any more. Anyone may follow those to the
   * program and to open files, but those to other mappings need CAP_SYS_ADMIN.
   */
  private static List<String> linksTo(MmapRecord mmap) {
    String process = "/proc/" + mmap.pid();
    String range = Long.toHexString(mmap.start()) + "-" + Long.toHexString(mmap.end());
    String own = process + "/map_files/" + range;
    if (leadsTo(own, mmap.name()) && Files.exists(Path.of(own))) {
      return List.of(own);
    }
    List<String> links = new ArrayList<>(List.of(process + "/exe"));
    for (String folder : List.of(process + "/map_files/", process + "/fd/")) {
      Proc.names(folder).forEach(name -> links.add(folder + name));
    }
    links.removeIf(link -> !leadsTo(link, mmap.name()));
    return links;
  }

  private static boolean leadsTo(String link, String name) {
    try {
      String target = Text.name(Files.readSymbolicLink(Path.of(link)));
      return target.equals(name) || target.equals(name + MmapRecord.DELETED);
    } catch (IOException gone) {
      return false;
    }
  }

  private static String rootOf(int pid) {
    return "/proc/" + pid + "/root";
  }
}
