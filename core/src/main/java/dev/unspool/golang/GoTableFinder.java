package dev.unspool.golang;

import dev.unspool.base.Malformed;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Section;
import dev.unspool.elf.Segment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** Finds a {@link GoTable} in a file, and the address from which its entry points count. */
final class GoTableFinder {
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
      return new GoTable(
          bytes, textStart(file, address), names -> GoModule.of(file, address, address + names));
    } catch (Malformed somethingElse) {
      return null;
    }
  }

  private static long textStart(ElfFile file, long table) {
    GoModule module = GoModule.inSection(file); // from Go 1.26, whose header has 0
    long start =
        module != null
            ? module.textStart()
            : GoModule.pointerAt(file, table + GoTable.HEADER_SIZE + 2L * file.wordSize());
    Section text = file.section(".text");
    return start == 0 && text != null ? text.address() : start;
  }
}
