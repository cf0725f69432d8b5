package dev.unspool.unwind.table;

import dev.unspool.base.Cursor;
import dev.unspool.base.Extent;
import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Segment;
import dev.unspool.isa.Architecture;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** {@code .ARM.exidx} and {@code .ARM.extab}: 32-bit Arm's tables for exceptions. */
final class ExceptionIndex implements UnwindTable {
  private static final int ENTRY_SIZE = 8;
  private static final int CANNOT_UNWIND = 1;

  /** The top byte of a word that holds three opcodes. The next two values announce more words. */
  private static final int SHORT_MODEL = 0x80;

  private static final int LAST_MODEL = 0x82;

  private final ElfFile file;
  private final ByteBuffer entries;
  private final long address;

  private ExceptionIndex(ElfFile file, Segment segment) {
    this.file = file;
    entries = file.bytes(segment);
    address = segment.address();
  }

  static @Nullable UnwindTable of(ElfFile file, Architecture architecture) {
    int type = architecture.exceptionIndexSegment();
    Segment segment = type == Architecture.NO_SEGMENT ? null : file.segment(type);
    return segment == null ? null : new ExceptionIndex(file, segment);
  }

  /** An entry reaches to the next. Linkers make one of neighbours that are alike. */
  @Override
  public @Nullable Extent extentFrom(long wanted) {
    int entry = Math.max(0, entryFor(wanted));
    int count = entries.limit() / ENTRY_SIZE;
    return count == 0
        ? null
        : new Extent(start(entry), entry + 1 < count ? start(entry + 1) : Long.MAX_VALUE);
  }

  @Override
  public @Nullable Row rowAt(long wanted) {
    int low = entryFor(wanted);
    int at = low * ENTRY_SIZE + Integer.BYTES;
    if (low < 0 || entries.getInt(at) == CANNOT_UNWIND) {
      return null;
    }
    Cursor words = entries.getInt(at) < 0 ? new Cursor(entries, at, at + 4L) : wordsAt(target(at));
    return ExceptionOpcodes.run(opcodes(words));
  }

  /** The last that starts at or before an address, or -1. */
  private int entryFor(long wanted) {
    int low = -1;
    int high = entries.limit() / ENTRY_SIZE - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (start(middle) <= wanted) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  private long start(int entry) {
    return target(entry * ENTRY_SIZE) & ~1;
  }

  /** The address that a word refers to, by a distance of 31 bits. */
  private long target(int position) {
    return address + position + (entries.getInt(position) << 1 >> 1);
  }

  private Cursor wordsAt(long wanted) {
    Segment segment = file.segmentAt(wanted);
    if (segment == null) {
      throw new Malformed("an .ARM.exidx entry that points nowhere");
    }
    return Cursor.at(file.bytes(segment), wanted - segment.address());
  }

  private static Cursor opcodes(Cursor words) {
    int first = words.s32();
    int model = first >>> 24;
    int header = 1;
    int more = 0;
    if (model < SHORT_MODEL) { // a personality routine; those of GCC and LLVM agree on what follows
      first = words.s32();
      more = first >>> 24;
    } else if (model > LAST_MODEL) {
      throw new Malformed("an .ARM.exidx entry of an unknown model");
    } else if (model > SHORT_MODEL) {
      header = 2;
      more = first >> 16 & 0xff;
    }
    ByteBuffer opcodes = ByteBuffer.allocate(Integer.BYTES * (1 + more)).putInt(first);
    for (int i = 0; i < more; i++) {
      opcodes.putInt(words.s32());
    }
    return Cursor.at(opcodes, header);
  }
}
