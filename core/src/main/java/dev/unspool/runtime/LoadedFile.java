package dev.unspool.runtime;

import dev.unspool.elf.Binary;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Section;
import dev.unspool.elf.Segment;
import dev.unspool.elf.SymbolTable;
import dev.unspool.process.Mapping;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A runtime's file, as one process has loaded it.
 *
 * @param bias what is added to the file's virtual addresses
 */
public record LoadedFile(Binary binary, ElfFile file, long bias) {
  /** Null unless the mapping has code of the file. */
  public static @Nullable LoadedFile of(Mapping mapping, ElfFile file) {
    long from = mapping.fileOffset();
    for (Segment segment : file.segments()) {
      if (segment.isCode()
          && segment.offset() < from + (mapping.end() - mapping.start())
          && segment.offset() + segment.size() > from) {
        long bias = mapping.start() - from + segment.offset() - segment.address();
        return new LoadedFile(mapping.binary(), file, bias);
      }
    }
    return null;
  }

  /** Where the process has the symbols with this prefix that the file exports, by name. */
  public Map<String, Long> exports(String prefix) {
    Map<String, Long> found = new HashMap<>();
    for (Section section : file.sections()) {
      SymbolTable table = section.type() == Section.DYNSYM ? new SymbolTable(file, section) : null;
      for (int symbol = 0; table != null && symbol < table.count(); symbol++) {
        if (table.initial(symbol) == prefix.charAt(0)
            && table.section(symbol) != null
            && table.name(symbol).startsWith(prefix)) {
          found.put(table.name(symbol), bias + table.address(symbol));
        }
      }
    }
    return found;
  }
}
