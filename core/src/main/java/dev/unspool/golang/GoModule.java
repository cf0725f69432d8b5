package dev.unspool.golang;

import dev.unspool.base.Cursor;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Section;
import dev.unspool.elf.Segment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The runtime's {@code moduledata}, which has the addresses that a {@link GoTable} counts from. */
final class GoModule {
  // Its words. Go 1.20 added two before the last.
  private static final int NAMES = 1;
  private static final int TEXT = 22;
  private static final int FUNCTION_DATA_UNTIL_19 = 38;
  private static final int FUNCTION_DATA = 40;

  private static final int RELOCATION_SIZE = 24;

  private final ElfFile file;
  private final long address;

  private GoModule(ElfFile file, long address) {
    this.file = file;
    this.address = address;
  }

  /** From Go 1.26 it has a section of its own. */
  static @Nullable GoModule inSection(ElfFile file) {
    Section section = file.section(".go.module");
    return section == null ? null : new GoModule(file, section.address());
  }

  /** It starts with the addresses of the table and of the table's names. */
  static @Nullable GoModule of(ElfFile file, long table, long names) {
    GoModule own = inSection(file);
    if (own != null) {
      return own;
    }
    ByteBuffer relocations = relocationsOf(file);
    for (int at = 0; at <= relocations.limit() - RELOCATION_SIZE; at += RELOCATION_SIZE) {
      if (relocations.getLong(at + 2 * Long.BYTES) == table) {
        GoModule module = new GoModule(file, relocations.getLong(at));
        if (module.word(NAMES) == names) {
          return module;
        }
      }
    }
    int size = file.wordSize();
    for (Segment segment : file.segments().reversed()) {
      Cursor in =
          new Cursor(segment.type() == Segment.LOAD ? file.bytes(segment) : ByteBuffer.allocate(0));
      for (long at = -segment.address() & (size - 1); at + 2L * size <= in.limit(); at += size) {
        if (in.seek(at).unsigned(size) == table && in.unsigned(size) == names) {
          return new GoModule(file, segment.address() + at);
        }
      }
    }
    return null;
  }

  long textStart() {
    return word(TEXT);
  }

  /** What the functions' offsets of their further data count from. */
  @Nullable Cursor functionData(int version) {
    return at(file, word(version >= GoTable.GO_20 ? FUNCTION_DATA : FUNCTION_DATA_UNTIL_19));
  }

  private long word(int index) {
    return pointerAt(file, address + (long) index * file.wordSize());
  }

  /** In a position-independent program, lld leaves a pointer's value to its relocation alone. */
  static long pointerAt(ElfFile file, long address) {
    Cursor in = at(file, address);
    long stored = in == null ? 0 : in.unsigned(file.wordSize());
    ByteBuffer relocations = relocationsOf(file);
    for (int at = 0;
        stored == 0 && at <= relocations.limit() - RELOCATION_SIZE;
        at += RELOCATION_SIZE) {
      if (relocations.getLong(at) == address) {
        return relocations.getLong(at + 2 * Long.BYTES);
      }
    }
    return stored;
  }

  private static ByteBuffer relocationsOf(ElfFile file) {
    return file.wordSize() == Long.BYTES ? file.bytes(".rela.dyn") : ByteBuffer.allocate(0);
  }

  private static @Nullable Cursor at(ElfFile file, long address) {
    Segment segment = file.segmentAt(address);
    return segment == null ? null : Cursor.at(file.bytes(segment), address - segment.address());
  }
}
