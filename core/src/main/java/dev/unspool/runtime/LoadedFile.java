package dev.unspool.runtime;

import dev.unspool.base.Cursor;
import dev.unspool.base.Extent;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Section;
import dev.unspool.elf.Segment;
import dev.unspool.elf.SymbolTable;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A runtime's file, as one process has loaded it.
 *
 * @param bias what is added to the file's virtual addresses
 */
public record LoadedFile(ElfFile file, long bias) {
  /** Null unless the mapping, which starts at that offset in the file, has code of it. */
  public static @Nullable LoadedFile of(Extent mapping, long from, ElfFile file) {
    for (Segment segment : file.segments()) {
      if (segment.isCode()
          && segment.offset() < from + (mapping.end() - mapping.start())
          && segment.offset() + segment.size() > from) {
        long bias = mapping.start() - from + segment.offset() - segment.address();
        return new LoadedFile(file, bias);
      }
    }
    return null;
  }

  /**
   * Where the process has the symbols that the file exports with one of these prefixes, by name.
   */
  public Map<String, Extent> exports(List<String> prefixes) {
    Map<String, Extent> found = new HashMap<>();
    for (Section section : file.sections()) {
      SymbolTable table = section.type() == Section.DYNSYM ? new SymbolTable(file, section) : null;
      for (int symbol = 0; table != null && symbol < table.count(); symbol++) {
        String name = null;
        for (String prefix : prefixes) {
          if (table.initial(symbol) == prefix.charAt(0) && table.section(symbol) != null) {
            name = name != null ? name : table.name(symbol);
            long start = bias + table.address(symbol);
            if (name.startsWith(prefix)) {
              found.put(name, new Extent(start, start + table.size(symbol)));
            }
          }
        }
      }
    }
    return found;
  }

  /** From its first code to its last. */
  public Extent text() {
    long start = Long.MAX_VALUE;
    long end = 0;
    for (Segment segment : file.segments()) {
      if (segment.isCode()) {
        start = Math.min(start, bias + segment.address());
        end = Math.max(end, bias + segment.address() + segment.size());
      }
    }
    return new Extent(start, end);
  }

  /** What the file has for an address of the process; nothing for one that starts as zeros. */
  public Cursor initial(long address) {
    Segment segment = file.segmentAt(address - bias);
    return segment == null
        ? new Cursor(ByteBuffer.allocate(0))
        : Cursor.at(file.bytes(segment), address - bias - segment.address());
  }
}
