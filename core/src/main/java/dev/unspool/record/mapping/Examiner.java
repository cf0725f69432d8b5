package dev.unspool.record.mapping;

import dev.unspool.base.FileStat;
import dev.unspool.base.FileTree;
import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import dev.unspool.base.Text;
import dev.unspool.base.Zip;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.FileSearch;
import dev.unspool.elf.Fingerprint;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.record.mapping.LiveFiles.Reached;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the ELF file behind a mapping, and reads each version of a file once. */
final class Examiner {
  /** A file that is known only by its content, or was just built, may be overwritten in place. */
  private static final long FRESH_NANOS = 3600_000_000_000L;

  private static final long LARGEST_SNAPSHOT = 32 << 20;
  private static final long ALL_SNAPSHOTS = 256 << 20;

  /** An ELF file with its {@link Fingerprint}. */
  record Elf(ElfFile file, long fingerprint) {}

  /** What a file that was reached turned out to be; neither, if it is something else. */
  private record Content(@Nullable Elf elf, @Nullable Zip zip) {}

  /**
   * A mapping as a part of its ELF file, which is a member if a zip file was mapped.
   *
   * @param isReached whether the very file was seen, even if it is no ELF or cannot be read
   */
  record Finding(MmapRecord mmap, @Nullable Elf elf, boolean isReached) {}

  private final LiveFiles files = new LiveFiles();
  private final Map<String, Elf> builds = new HashMap<>();
  private final Map<String, Content> versions = new HashMap<>();

  /** By file, the process in which it was last looked for in vain. The search is slow. */
  private final Map<String, Integer> failures = new HashMap<>();

  private long room = Math.min(ALL_SNAPSHOTS, Runtime.getRuntime().maxMemory() / 8);

  /** {@code mapped} is the time of day of the mapping. */
  Finding examine(MmapRecord mmap, long mapped) {
    MmapRecord.FileId id = mmap.file();
    String key = id.buildId() + " " + id.inode() + " " + id.generation() + " " + mmap.name();
    Finding finding = new Finding(mmap, null, false);
    if (failures.getOrDefault(key, -1) != mmap.pid()) {
      try {
        finding = id.buildId().isEmpty() ? byInode(mmap, mapped) : byBuildId(mmap, key);
        finding = finding.isReached() ? finding : fromMemory(mmap, key);
      } catch (Malformed overwrittenMeanwhile) {
        // Then it was not reached.
      }
    }
    if (finding.elf() == null && (!finding.isReached() || mmap.isMemfd())) {
      failures.put(key, mmap.pid());
    }
    return finding;
  }

  private Finding byBuildId(MmapRecord mmap, String key) {
    Elf elf = builds.get(key);
    if (elf == null || !LiveFiles.fits(elf.file(), mmap)) {
      ElfFile file = files.ofBuild(mmap);
      Path path = file == null ? null : file.path();
      elf = file == null ? null : secure(file, path == null ? null : FileStat.at(Text.name(path)));
      if (elf != null) {
        builds.put(key, elf);
      }
    }
    return new Finding(mmap, elf, elf != null);
  }

  private Finding byInode(MmapRecord mmap, long mapped) {
    Reached reached = LiveFiles.ofInode(mmap, mapped);
    Content content = reached == null ? null : contentOf(reached);
    if (reached == null || content == null) {
      return new Finding(mmap, null, false);
    }
    Zip.Stored member = content.zip() == null ? null : content.zip().storedAt(mmap.offset());
    if (member == null) {
      return new Finding(mmap, content.elf(), true);
    }
    Elf elf =
        versions
            .computeIfAbsent(
                reached.stat().version() + " " + member.start(),
                _ -> read(member.content(), reached.stat()))
            .elf();
    String name = mmap.name() + FileSearch.IN_ZIP + member.name();
    return new Finding(mmap.showing(name, mmap.offset() - member.start(), mmap.file()), elf, true);
  }

  private Finding fromMemory(MmapRecord mmap, String key) {
    ElfFile file = LoadedImage.of(mmap);
    String id = mmap.file().buildId();
    if (file == null || !(id.isEmpty() || file.isBuild(new BuildId(id)))) {
      return new Finding(mmap, null, false);
    }
    Elf elf = new Elf(file, Fingerprint.of(file));
    builds.put(key, elf);
    return new Finding(mmap, elf, true);
  }

  /** Null if it went or changed while it was read. */
  private @Nullable Content contentOf(Reached reached) {
    String version = reached.stat().version();
    Content content = versions.get(version);
    if (content == null) {
      try {
        content = read(FileTree.LOCAL.open(reached.path()), reached.stat());
      } catch (IOException unreadable) {
        content = new Content(null, null);
      }
      // With its process, the path may have gone after the file was opened.
      FileStat after = FileStat.at(reached.path());
      if (after == null ? content.elf() == null : after.modified() != reached.stat().modified()) {
        return null;
      }
      versions.put(version, content);
    }
    return content;
  }

  private Content read(MappedFile bytes, FileStat stat) {
    try {
      return new Content(secure(ElfFile.of(bytes), stat), null);
    } catch (Malformed notElf) {
      return new Content(null, Zip.of("", bytes));
    }
  }

  /** Its samples are yet to be unwound, and the file to be cached. So a copy is safer. */
  private Elf secure(ElfFile file, @Nullable FileStat stat) {
    long size = file.content().size();
    boolean isFresh = stat != null && FileStat.now() - stat.modified() < FRESH_NANOS;
    ElfFile kept = file;
    if ((file.buildId() == null || isFresh) && size <= Math.min(room, LARGEST_SNAPSHOT)) {
      room -= size;
      kept = ElfFile.of(file.content().snapshot());
    }
    return new Elf(kept, Fingerprint.of(kept));
  }
}
