package dev.unspool.finder;

import dev.unspool.base.FileStat;
import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import dev.unspool.base.Zip;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.FileProblem;
import dev.unspool.elf.FileSearch;
import dev.unspool.elf.Fingerprint;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tries places for the file of one binary, and remembers the best reason why none would do. */
final class Candidates {
  private final Binary binary;
  private final boolean isThisMachine;
  private FileProblem problem = FileProblem.ABSENT;

  /** With {@code isThisMachine}, no one has chosen the files that lie at the recorded paths. */
  Candidates(Binary binary, boolean isThisMachine) {
    this.binary = binary;
    this.isThisMachine = isThisMachine;
  }

  FileProblem problem() {
    return problem;
  }

  /** Tries the path that the recording names, which may lead into a zip file. */
  @Nullable ElfFile atOwn(TreePath place) {
    int member = place.path().indexOf(FileSearch.IN_ZIP);
    ElfFile file = atOwn(place, null);
    return file != null || member < 0
        ? file
        : atOwn(
            new TreePath(place.tree(), place.path().substring(0, member)),
            place.path().substring(member + FileSearch.IN_ZIP.length()));
  }

  private @Nullable ElfFile atOwn(TreePath place, @Nullable String member) {
    try {
      if (isThisMachine && !binary.identity().isVerifiable()) {
        FileStat stat = FileStat.of(Text.path(place.path()));
        if (binary.identity().fingerprint() == Fingerprint.UNKNOWN) {
          return refuse(FileProblem.UNVERIFIED);
        } else if (isNewer(stat)) {
          return refuse(FileProblem.NEWER);
        }
      }
      return check(member == null ? ElfFile.open(place) : memberOf(place, member));
    } catch (AccessDeniedException forbidden) {
      return refuse(FileProblem.UNREADABLE);
    } catch (IOException | Malformed unusable) {
      boolean isThere =
          place.isLocal()
              && place.path().indexOf('\0') < 0
              && Files.exists(Text.path(place.path()));
      return isThere && member == null ? refuse(FileProblem.NOT_ELF) : null;
    }
  }

  private static ElfFile memberOf(TreePath place, String name) throws IOException {
    Zip.Stored member = new Zip(place.path(), place.open()).stored(name);
    if (member == null) {
      throw new NoSuchFileException(name);
    }
    return ElfFile.of(member.content());
  }

  /** A new link or mode changes a file's ctime too, so that counts only for another inode. */
  private boolean isNewer(FileStat file) {
    long mapped = binary.sighting().latest();
    long inode = binary.identity().inode();
    return file.modified() > mapped
        || (file.changed() > mapped && inode != 0 && !file.hasInode(inode));
  }

  /** Tries places that are searched by build id or by checksum. */
  @Nullable ElfFile firstOf(List<TreePath> places) {
    for (TreePath place : places) {
      ElfFile file = check(ElfFile.at(place));
      if (file != null) {
        return file;
      }
    }
    return null;
  }

  /** The file, if it is the one. */
  @Nullable ElfFile check(@Nullable ElfFile file) {
    BuildId id = binary.buildId();
    long fingerprint = binary.identity().fingerprint();
    if (file == null) {
      return null;
    } else if (id == null) {
      long found = Fingerprint.isKnown(fingerprint) ? Fingerprint.ofContent(file) : fingerprint;
      // A rebuild may change nothing but names. But a user may choose a copy that is not stripped.
      boolean isSame =
          isThisMachine ? found == fingerprint : Fingerprint.haveSameCode(found, fingerprint);
      return isSame ? file : refuse(FileProblem.OTHER_CONTENT);
    } else if (!file.isBuild(id)) {
      return refuse(FileProblem.OTHER_BUILD);
    }
    return binary.isLaidOutAs(file) ? file : refuse(FileProblem.OTHER_LAYOUT);
  }

  private @Nullable ElfFile refuse(FileProblem reason) {
    problem = reason.compareTo(problem) > 0 ? reason : problem;
    return null;
  }
}
