package dev.unspool.golang;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Section;
import dev.unspool.elf.Segment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Finds a {@link GoTable} in a file, and the address from which its entry points count. */
final class GoTableFinder {
  /** Where the runtime's {@code moduledata} has the start of the text, in words. */
  private static final int MODULE_TEXT = 22;

  private static final int RELOCATION_SIZE = 24;

  private GoTableFinder() {}

  static @Nullable GoTable find(ElfFile file) {
    boolean mayBeGo = file.sections().isEmpty();
    try {
      for (Section section : file.sections()) {
        if (section.name().endsWith(".gopclntab") && section.type() != Section.NOBITS) {
          return open(file, file.bytes(section), section.address());
        }
        mayBeGo |= section.name().startsWith(".go.") || section.name().equals(".note.go.buildid");
      }
      return mayBeGo ? search(file) : null;
    } catch (Malformed damaged) {
      return null;
    }
  }

  /** An external linker merges the table into other data. */
  private static @Nullable GoTable search(ElfFile file) {
    for (Segment segment : file.segments().reversed()) {
      if (segment.type() != Segment.LOAD) {
        continue;
      }
      ByteBuffer bytes = file.bytes(segment);
      int first = (int) (-segment.address() & 3);
      for (int at = first; at < bytes.limit() - GoTable.HEADER_SIZE; at += Integer.BYTES) {
        if (GoTable.version(bytes.getInt(at)) != 0
            && bytes.getShort(at + 4) == 0
            && bytes.get(at + 7) == file.wordSize()) {
          ByteBuffer rest = bytes.slice(at, bytes.limit() - at).order(bytes.order());
          GoTable table = open(file, rest, segment.address() + at);
          if (table != null) {
            return table;
          }
        }
      }
    }
    return null;
  }

  private static @Nullable GoTable open(ElfFile file, ByteBuffer bytes, long address) {
    try {
      return new GoTable(bytes, textStart(file, bytes, address));
    } catch (Malformed somethingElse) {
      return null;
    }
  }

  private static long textStart(ElfFile file, ByteBuffer table, long address) {
    int word = file.wordSize();
    Section module = file.section(".go.module"); // from Go 1.26, whose header has 0
    long start =
        module != null
            ? pointer(file, file.bytes(module), module.address(), MODULE_TEXT * word)
            : pointer(file, table, address, GoTable.HEADER_SIZE + 2 * word);
    Section text = file.section(".text");
    return start == 0 && text != null ? text.address() : start;
  }

  /** In a position-independent program, lld leaves a pointer's value to its relocation alone. */
  private static long pointer(ElfFile file, ByteBuffer bytes, long address, int offset) {
    long stored = Cursor.at(bytes, offset).unsigned(file.wordSize());
    if (stored != 0 || file.wordSize() != Long.BYTES) {
      return stored;
    }
    ByteBuffer relocations = file.bytes(".rela.dyn");
    for (int at = 0; at <= relocations.limit() - RELOCATION_SIZE; at += RELOCATION_SIZE) {
      if (relocations.getLong(at) == address + offset) {
        return relocations.getLong(at + 2 * Long.BYTES);
      }
    }
    return 0;
  }
}
