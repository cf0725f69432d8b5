package dev.unspool.record.mapping;

import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.MmapRecord.FileId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the lines of /proc/PID/maps as the records that the kernel would have written. */
public final class ProcMaps {
  private ProcMaps() {}

  /** In order of address. One that allows no access has no protection bits. */
  public static List<MmapRecord> parse(int pid, int tid, List<String> lines) {
    List<MmapRecord> all = new ArrayList<>();
    for (String line : lines) {
      String[] fields = line.split(" ", 6); // range permissions offset device inode name
      if (fields.length >= 5) {
        all.add(mapping(pid, tid, fields));
      }
    }
    return all;
  }

  /**
   * The executable ones. Where anonymous code has taken the place of a file's, that file comes
   * first.
   */
  public static List<MmapRecord> codeOf(List<MmapRecord> all) {
    Map<String, MmapRecord> firstOfFile = new HashMap<>();
    all.forEach(mapping -> firstOfFile.putIfAbsent(mapping.name(), mapping));
    List<MmapRecord> code = new ArrayList<>();
    for (int i = 0; i < all.size(); i++) {
      MmapRecord mapping = all.get(i);
      List<MmapRecord> neighbours = all.subList(Math.max(0, i - 1), Math.min(all.size(), i + 2));
      MmapRecord replaced =
          mapping.isGeneratedCode() ? replacedBy(mapping, neighbours, firstOfFile) : null;
      if (replaced != null) {
        code.add(replaced);
      }
      if (mapping.isExecutable()) {
        code.add(mapping);
      }
    }
    return code;
  }

  private static @Nullable MmapRecord replacedBy(
      MmapRecord anonymous, List<MmapRecord> neighbours, Map<String, MmapRecord> firstOfFile) {
    for (MmapRecord neighbour : neighbours) {
      MmapRecord first = neighbour.hasFile() ? firstOfFile.get(neighbour.name()) : null;
      MmapRecord replaced = first == null ? null : MovedCode.loadedAt(anonymous, first);
      if (replaced != null) {
        return replaced;
      }
    }
    return null;
  }

  private static MmapRecord mapping(int pid, int tid, String[] fields) {
    String[] range = fields[0].split("-", -1);
    String[] device = fields[3].split(":", -1);
    String name = fields.length < 6 || fields[5].isBlank() ? "//anon" : fields[5].stripLeading();
    long inode = Long.parseUnsignedLong(fields[4]);
    FileId file = new FileId((int) hex(device[0]), (int) hex(device[1]), inode, 0, "");
    int protection =
        (fields[1].startsWith("---") ? 0 : MmapRecord.READ)
            | (fields[1].charAt(1) == 'w' ? MmapRecord.WRITE : 0)
            | (fields[1].charAt(2) == 'x' ? MmapRecord.EXECUTE : 0);
    long start = hex(range[0]);
    long size = hex(range[1]) - start;
    boolean shared = fields[1].charAt(3) == 's';
    return new MmapRecord(pid, tid, start, size, hex(fields[2]), file, protection, shared, name);
  }

  private static long hex(String digits) {
    return Long.parseUnsignedLong(digits, 16);
  }
}
