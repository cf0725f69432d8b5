package dev.unspool.view.annotate;

import dev.unspool.analysis.Analysis;
import dev.unspool.base.FileTree;
import dev.unspool.base.MappedFile;
import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.input.Input;
import dev.unspool.input.Recorded;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.Feature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds and reads the source files that debug information names. A stranger's debug information can
 * name any file of ours, so a path leads to this machine's files only for a recording made here.
 */
public final class Sources {
  /** For a message, if {@link #areConfined}. */
  public static final String CONFINED =
      "this machine's files are searched only for its own recordings";

  /** SQLite's amalgamation, among the largest, has 9 MB. */
  private static final long MAX_SIZE = 256 << 20;

  private static final int TAB_STOP = 8;

  /** A file's lines, with spaces for their tabs. */
  public record Source(TreePath place, List<String> lines) {}

  private final List<String> folders;
  private final @Nullable TreePath root; // of the recorded machine, an archive or --symfs

  /** {@code folders} are those that the user gives. */
  public Sources(Input input, List<String> folders) {
    this(input instanceof Recorded recorded ? rootOf(recorded.analysis()) : null, folders);
  }

  public Sources(@Nullable TreePath root, List<String> folders) {
    this.root = root;
    this.folders = folders;
  }

  private static @Nullable TreePath rootOf(Analysis analysis) {
    BinaryFinder finder = analysis.symbolizer().finder();
    // Many machines are called localhost, so the kernel has to agree too.
    String host = analysis.header().text(Feature.HOSTNAME);
    boolean isOwn = finder.sameKernel() && Proc.text("/proc/sys/kernel/hostname").equals(host);
    return isOwn || !finder.isThisMachine() ? finder.root() : null;
  }

  /** Whether this machine's files are kept from the input, outside the folders that were given. */
  public boolean areConfined() {
    return !TreePath.ROOT.equals(root);
  }

  /** Looks under each folder for ever shorter ends of the path, and then at the path itself. */
  public @Nullable Source find(String path) throws IOException {
    if (path.indexOf('\0') >= 0) {
      return null;
    }
    List<TreePath> places = new ArrayList<>();
    String rooted = "/" + FileTree.normal(path); // so that .. cannot lead out of a folder
    for (String folder : folders) {
      for (int slash = 0; slash >= 0; slash = rooted.indexOf('/', slash + 1)) {
        places.add(TreePath.local(folder).resolve(rooted.substring(slash)));
      }
    }
    if (root != null) {
      places.add(areConfined() ? root.resolve(rooted) : TreePath.local(path));
    }
    for (TreePath place : places) {
      try {
        if (!place.isLocal() || Files.isRegularFile(Text.path(place.path()))) {
          return new Source(place, linesOf(place.open()));
        }
      } catch (NoSuchFileException _) {
        // The archive does not have it.
      }
    }
    return null;
  }

  private static List<String> linesOf(MappedFile file) throws IOException {
    if (file.size() > MAX_SIZE) {
      throw new IOException("File too large");
    }
    String text = Text.decode(file.stream().readAllBytes());
    return text.substring(text.startsWith("\ufeff") ? 1 : 0)
        .lines()
        .map(Sources::withoutTabs)
        .toList();
  }

  private static String withoutTabs(String line) {
    StringBuilder text = new StringBuilder();
    for (int i = 0; i < line.length(); i++) {
      if (line.charAt(i) == '\t') {
        text.repeat(' ', TAB_STOP - text.length() % TAB_STOP);
      } else {
        text.append(line.charAt(i));
      }
    }
    return text.toString();
  }
}
