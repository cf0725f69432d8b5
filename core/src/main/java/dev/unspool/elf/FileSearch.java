package dev.unspool.elf;

import dev.unspool.base.TreePath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the files behind a recording's binaries, and the further files that those refer to. */
public interface FileSearch {
  /** The outcome of a search. {@code mismatch}: only a file of another build was found. */
  record Result(@Nullable ElfFile file, boolean mismatch) {}

  Result find(Binary binary, long inode, int pid);

  boolean live();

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
}
