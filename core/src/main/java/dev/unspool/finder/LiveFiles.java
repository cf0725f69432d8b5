package dev.unspool.finder;

import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import dev.unspool.elf.ElfFile;
import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reaches the files that a running process has mapped, in whatever container it lives. */
public final class LiveFiles {
  /** What the kernel appends to the path of a file that has been removed or replaced. */
  public static final String DELETED = " (deleted)";

  private LiveFiles() {}

  /** {@code name} is as in /proc/PID/maps. */
  public static @Nullable ElfFile open(int pid, String name) {
    if (!name.endsWith(DELETED)) {
      return ElfFile.at(TreePath.local("/proc/" + pid + "/root" + name));
    }
    // Anyone may follow the link to the program, but those to libraries need CAP_SYS_ADMIN.
    List<Path> links = new ArrayList<>(List.of(Path.of("/proc/" + pid + "/exe")));
    try (DirectoryStream<Path> mapped =
        Files.newDirectoryStream(Path.of("/proc/" + pid + "/map_files"))) {
      mapped.forEach(links::add);
    } catch (IOException | DirectoryIteratorException _) {
      // The program may still be the one.
    }
    for (Path link : links) {
      if (leadsTo(link, name)) {
        return ElfFile.at(TreePath.local(link.toString()));
      }
    }
    return null;
  }

  private static boolean leadsTo(Path link, String name) {
    try {
      return Text.name(Files.readSymbolicLink(link)).equals(name);
    } catch (IOException gone) {
      return false;
    }
  }
}
