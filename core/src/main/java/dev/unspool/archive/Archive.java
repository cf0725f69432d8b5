package dev.unspool.archive;

import dev.unspool.base.FileTree;
import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import dev.unspool.base.Zip;
import dev.unspool.perfdata.PerfData;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An opened archive; docs/archive.md has its layout. No member is ever written under its name, so
 * no name can do harm.
 */
public final class Archive {
  static final String FIRST_VERSION = "1";

  /** It has places for files that share a build id or a name, and for those known by checksum. */
  static final String SECOND_VERSION = "2";

  // The members.
  static final String MARK = "unspool-archive";
  static final String RECORDING = "perf.data";
  static final String KALLSYMS = "kallsyms";
  static final String VMLINUX = "vmlinux";
  static final String ROOT = "root/";

  private static final int MAX_VERSION_BYTES = 16;

  private final Zip zip;

  private Archive(Zip zip) {
    this.zip = zip;
    MappedFile mark = zip.file(MARK);
    if (mark == null) {
      throw new Malformed("it is a zip file, but not one that `unspool archive` made");
    }
    int size = (int) Math.min(mark.size(), MAX_VERSION_BYTES);
    String version = Text.terminated(mark.window(0, size, ByteOrder.BIG_ENDIAN), 0, size).strip();
    if (!version.equals(FIRST_VERSION) && !version.equals(SECOND_VERSION)) {
      throw new Malformed(
          "it is an archive of version " + version + ", which needs a later unspool");
    }
  }

  public static boolean startsOne(byte[] start) {
    return Zip.startsLikeOne(MappedFile.of(ByteBuffer.wrap(start)));
  }

  /** Null unless the file is a zip file. */
  public static @Nullable Archive of(String title, MappedFile file) {
    return Zip.startsLikeOne(file) ? new Archive(new Zip(title, file)) : null;
  }

  /**
   * The member for one of a recording's {@code count} files, which are named as perf names them.
   */
  static String recordingMember(int index, int count) {
    return count == 1 ? RECORDING : RECORDING + (index == 0 ? "/data" : "/data." + (index - 1));
  }

  /** For {@link PerfData#of}. */
  public List<MappedFile> recording() {
    MappedFile file = zip.file(RECORDING);
    if (file != null) {
      return List.of(file);
    }
    List<MappedFile> files = new ArrayList<>();
    while ((file = zip.file(recordingMember(files.size(), Integer.MAX_VALUE))) != null) {
      files.add(file);
    }
    if (files.isEmpty()) {
      throw new Malformed("the archive holds no " + RECORDING);
    }
    return files;
  }

  /** What stands for the recorded machine's root. */
  public TreePath root() {
    return new TreePath(path -> member(ROOT + FileTree.normal(path)), "");
  }

  public @Nullable TreePath kallsyms() {
    return pathOf(KALLSYMS);
  }

  public @Nullable TreePath vmlinux() {
    return pathOf(VMLINUX);
  }

  /** Fails now if a member is damaged, and not when that is first needed. */
  public void check() {
    zip.readAll();
  }

  private @Nullable TreePath pathOf(String name) {
    return zip.has(name) ? new TreePath(this::member, name) : null;
  }

  private MappedFile member(String name) throws NoSuchFileException {
    MappedFile file = zip.file(name);
    if (file == null) {
      throw new NoSuchFileException(name);
    }
    return file;
  }
}
