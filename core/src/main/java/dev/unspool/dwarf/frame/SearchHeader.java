package dev.unspool.dwarf.frame;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Segment;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * {@code .eh_frame_hdr}: the linker's sorted list of functions, which is searched where it lies.
 */
final class SearchHeader {
  private static final int VERSION = 1;
  private static final int PAIRS_OF_OFFSETS = 0x3b;
  private static final int ENTRY_SIZE = 8;

  private final long address;
  private final long frameAddress;
  private final ByteBuffer entries;

  private SearchHeader(Cursor in, long address, int wordSize) {
    this.address = address;
    int frameEncoding = in.u8();
    int countEncoding = in.u8();
    boolean hasEntries = in.u8() == PAIRS_OF_OFFSETS;
    frameAddress = Pointers.read(in, frameEncoding, wordSize, address);
    long count = hasEntries ? Pointers.number(in, countEncoding, wordSize) : 0;
    entries = in.slice(count > 0 && count <= in.remaining() / ENTRY_SIZE ? count * ENTRY_SIZE : 0);
  }

  static @Nullable SearchHeader of(ElfFile file) {
    Segment segment = file.segment(Segment.EH_FRAME_HEADER);
    if (segment == null) {
      return null;
    }
    try {
      Cursor in = new Cursor(file.bytes(segment));
      return in.u8() == VERSION ? new SearchHeader(in, segment.address(), file.wordSize()) : null;
    } catch (Malformed unsound) {
      return null;
    }
  }

  /** The address of {@code .eh_frame}. */
  long frameAddress() {
    return frameAddress;
  }

  int count() {
    return entries.limit() / ENTRY_SIZE;
  }

  long functionStart(int entry) {
    return address + entries.getInt(entry * ENTRY_SIZE);
  }

  long fdeAddress(int entry) {
    return address + entries.getInt(entry * ENTRY_SIZE + Integer.BYTES);
  }

  /** The last entry that starts at or before an address, or else the first. */
  int entryFor(long wanted) {
    int low = 0;
    int high = count() - 1;
    while (low < high) {
      int middle = (low + high + 1) >>> 1;
      if (functionStart(middle) <= wanted) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  boolean isSorted() {
    int[] words = new int[2 * count()];
    entries.asIntBuffer().get(words);
    for (int i = 2; i < words.length; i += 2) {
      if (words[i - 2] > words[i]) {
        return false;
      }
    }
    return true;
  }
}
