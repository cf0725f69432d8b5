package dev.unspool.elf;

import dev.unspool.base.DiskCache;
import dev.unspool.base.TreePath;
import dev.unspool.base.Zip;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the files behind a recording's binaries, and the further files that those refer to. */
public interface FileSearch {
  /** Joins the path of a zip file and the name of a member, as simpleperf does. */
  String IN_ZIP = "!/";

  /** The outcome of a search. {@code problem} holds where there is no file. */
  record Found(@Nullable ElfFile file, FileProblem problem) {}

  Found find(Binary binary);

  /** The zip file at a recorded path, if that is one. */
  @Nullable Zip zipAt(String path);

  /** The separate debug file of a file that a process knew by the path {@code name}. */
  @Nullable ElfFile debugFile(ElfFile file, String name);

  /** The debug file of a build, from the build-id folders, the user's folders or a server. */
  @Nullable ElfFile debugFile(BuildId id);

  /** The jitdump that a process mapped from this path, or one of its name in the user's folders. */
  @Nullable JitDump jitDump(String path);

  /** What stands for the recorded machine's root. */
  TreePath root();

  /** The folders that the user has named. */
  List<TreePath> folders();

  /** For what is slow to get out of the files. */
  default DiskCache diskCache() {
    return DiskCache.NONE;
  }
}
