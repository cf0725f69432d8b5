package dev.unspool.record.mapping;

import dev.unspool.base.TreePath;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Segment;
import dev.unspool.linux.Host;
import dev.unspool.linux.RemoteMemory;
import dev.unspool.perfdata.MmapRecord;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Recognises code that a program has copied from its file to other memory at the same address. */
public final class MovedCode {
  private static final int PAGE = 4096;
  private static final int CHUNK = 256 << 10;

  private final RemoteMemory memory = new RemoteMemory(CHUNK);

  /**
   * The parts of an earlier mapping of a file whose pages the process still has, byte for byte.
   * Null if its memory cannot be read.
   */
  @Nullable List<MmapRecord> unchangedParts(MmapRecord earlier, ElfFile file) {
    List<MmapRecord> parts = new ArrayList<>();
    long size = Math.min(earlier.length(), file.content().size() - earlier.offset());
    // Code that was generated where a library used to be shows in the first chunk.
    for (long at = 0; at < size && (at == 0 || !parts.isEmpty()); at += CHUNK) {
      int length = (int) Math.min(CHUNK, size - at);
      ByteBuffer live = memory.read(earlier.pid(), earlier.start() + at, length);
      if (live.limit() < length) {
        return null;
      }
      ByteBuffer stored = file.content().window(earlier.offset() + at, length, live.order());
      for (int page = 0; page < length; page += PAGE) {
        int count = Math.min(PAGE, length - page);
        if (live.slice(page, count).mismatch(stored.slice(page, count)) < 0) {
          long start = earlier.start() + at + page;
          boolean continues = !parts.isEmpty() && parts.getLast().end() == start;
          parts.add(earlier.between(continues ? parts.removeLast().start() : start, start + PAGE));
        }
      }
    }
    return parts;
  }

  /**
   * For a process that is found running: the mapping that the loader once made where there is now
   * anonymous memory, if the file of a neighbour in /proc/PID/maps has code there.
   *
   * @param first the lowest mapping of that file, which tells where it was loaded
   */
  public static @Nullable MmapRecord loadedAt(MmapRecord anonymous, MmapRecord first) {
    LiveFiles.Reached reached = LiveFiles.ofInode(first, Long.MAX_VALUE);
    ElfFile file = reached == null ? null : ElfFile.at(TreePath.local(reached.path()));
    if (file == null) {
      return null;
    }
    for (Segment own : file.segments()) {
      if (own.type() == Segment.LOAD
          && own.isCode() == first.isExecutable()
          && first.offset() >= (own.offset() & -Host.pageSize())
          && first.offset() < own.offset() + own.size()) {
        long bias = first.start() - first.offset() - (own.address() - own.offset());
        return codeAt(anonymous, first, file, bias);
      }
    }
    return null;
  }

  private static @Nullable MmapRecord codeAt(
      MmapRecord anonymous, MmapRecord named, ElfFile file, long bias) {
    long page = Host.pageSize();
    for (Segment code : file.segments()) {
      long start = Math.max(anonymous.start(), (bias + code.address()) & -page);
      long end =
          Math.min(anonymous.end(), (bias + code.address() + code.size() + page - 1) & -page);
      if (code.isCode() && start < end) {
        long offset = start - bias - code.address() + code.offset();
        return anonymous.between(start, end).showing(named.name(), offset, named.file());
      }
    }
    return null;
  }
}
