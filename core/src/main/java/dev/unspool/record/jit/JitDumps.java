package dev.unspool.record.jit;

import dev.unspool.base.Text;
import dev.unspool.base.Trust;
import dev.unspool.elf.JitDump;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.PerfMaps;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The jitdump files that processes have announced, held open until they can be copied whole. */
final class JitDumps {
  private static final int MAX_FILES = 256;
  private static final int MAX_BYTES = 256 << 20;

  private final Map<String, FileChannel> files = new TreeMap<>();

  void mapped(MmapRecord mmap) {
    String name = mmap.name();
    if (!JitDump.isNamed(name) || files.containsKey(name) || files.size() == MAX_FILES) {
      return;
    }
    try {
      Path file = placeOf(mmap);
      if (Trust.allowsLeftover(file, Trust.ownerOf(Integer.toString(mmap.pid())))
          && Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS)) {
        files.put(name, FileChannel.open(file, LinkOption.NOFOLLOW_LINKS));
      }
    } catch (IOException _) {
      // Readers look for it at its path.
    }
  }

  /** A short-lived process is gone by now. Its inode tells our file from that of a container. */
  private static Path placeOf(MmapRecord mmap) throws IOException {
    Path theirs = Text.path("/proc/" + mmap.pid() + "/root" + mmap.name());
    Path ours = Text.path(mmap.name());
    boolean isOurs =
        Files.exists(ours) && Files.getAttribute(ours, "unix:ino").equals(mmap.file().inode());
    return isOurs ? ours : theirs;
  }

  /** Adds each file under its path, as far as there is room. */
  void copyInto(List<PerfMaps.Copy> copies) {
    long room = MAX_BYTES;
    for (Map.Entry<String, FileChannel> entry : files.entrySet()) {
      try {
        long size = entry.getValue().size();
        if (size <= room) {
          room -= size;
          byte[] dump =
              Channels.newInputStream(entry.getValue().position(0)).readNBytes((int) size);
          copies.add(
              new PerfMaps.Copy(entry.getKey(), PerfMaps.NEVER, List.of(), ByteBuffer.wrap(dump)));
        }
      } catch (IOException _) {
        // Likewise.
      }
    }
  }

  void close() {
    for (FileChannel file : files.values()) {
      try {
        file.close();
      } catch (IOException _) {
        // It was only read.
      }
    }
  }
}
