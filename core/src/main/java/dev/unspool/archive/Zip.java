package dev.unspool.archive;

import dev.unspool.base.Cursor;
import dev.unspool.base.Failure;
import dev.unspool.base.Lazy;
import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import dev.unspool.base.Text;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a mapped zip file, each member once and on first use. The JDK's reader can neither open
 * every path nor give a stored member in place.
 */
final class Zip {
  private static final int LOCAL_HEADER = 0x04034b50;
  private static final int DIRECTORY_ENTRY = 0x02014b50;
  private static final int END = 0x06054b50;
  private static final int END_64_LOCATOR = 0x07064b50;
  private static final int END_SIZE = 22;
  private static final int LOCATOR_SIZE = 20;
  private static final int LOCAL_HEADER_SIZE = 30;
  private static final int MAX_COMMENT = 0xffff;
  private static final int EXTRA_64 = 1;

  /** In a 32-bit field, this says that the value is in the entry's 64-bit extra. */
  private static final long WIDE = 0xffffffffL;

  private final String shownName;
  private final MappedFile file;
  private final Map<String, Lazy<MappedFile>> members = new HashMap<>();

  static boolean startsLikeOne(MappedFile file) {
    return file.size() >= 4 && file.window(0, 4, ByteOrder.LITTLE_ENDIAN).getInt() == LOCAL_HEADER;
  }

  Zip(String shownName, MappedFile file) {
    this.shownName = shownName;
    this.file = file;
    try {
      for (Cursor directory = directory(); directory.hasRemaining(); ) {
        readEntry(directory);
      }
    } catch (Malformed problem) {
      throw new Malformed("the archive is truncated or damaged: " + problem.message());
    }
  }

  boolean has(String name) {
    return members.containsKey(name);
  }

  /** A damaged member ends the command, lest it pass for a file that was never packed. */
  @Nullable MappedFile file(String name) {
    Lazy<MappedFile> member = members.get(name);
    return member == null ? null : member.get();
  }

  void readAll() {
    members.values().forEach(Lazy::get);
  }

  private Cursor at(long offset, long size) {
    return new Cursor(file.window(offset, size, ByteOrder.LITTLE_ENDIAN));
  }

  private Cursor directory() {
    long tailSize = Math.min(file.size(), LOCATOR_SIZE + END_SIZE + MAX_COMMENT);
    ByteBuffer tail = at(file.size() - tailSize, tailSize).bytes();
    int end = tail.limit() - END_SIZE;
    while (end >= 0 && tail.getInt(end) != END) {
      end--;
    }
    if (end < 0) {
      throw new Malformed("its list of members is missing");
    }
    boolean isWide = end >= LOCATOR_SIZE && tail.getInt(end - LOCATOR_SIZE) == END_64_LOCATOR;
    Cursor place =
        isWide ? at(tail.getLong(end - LOCATOR_SIZE + 8), 56).skip(40) : Cursor.at(tail, end + 12L);
    long size = place.unsigned(isWide ? 8 : 4);
    return at(place.unsigned(isWide ? 8 : 4), size);
  }

  private void readEntry(Cursor in) {
    if (in.s32() != DIRECTORY_ENTRY) {
      throw new Malformed("its list of members has an entry that is none");
    }
    int method = in.skip(6).u16();
    long checksum = in.skip(4).u32();
    long packedSize = in.u32();
    long size = in.u32();
    int nameSize = in.u16();
    int extraSize = in.u16();
    int commentSize = in.u16();
    long offset = in.skip(8).u32();
    String name = Text.decode(in.copy(nameSize));
    Cursor wide = wideValues(in.take(extraSize));
    in.skip(commentSize);
    Member member =
        new Member(
            method, checksum, widen(size, wide), widen(packedSize, wide), widen(offset, wide));
    members.put(name, new Lazy<>(() -> read(name, member)));
  }

  private static Cursor wideValues(Cursor extras) {
    while (extras.remaining() >= 4) {
      int kind = extras.u16();
      Cursor values = extras.take(extras.u16());
      if (kind == EXTRA_64) {
        return values;
      }
    }
    return extras;
  }

  private static long widen(long value, Cursor wide) {
    return value == WIDE ? wide.u64() : value;
  }

  private MappedFile read(String name, Member member) {
    String attempt = "cannot unpack " + name + " from " + shownName;
    try {
      Cursor header = at(member.offset(), LOCAL_HEADER_SIZE).skip(26);
      long start = member.offset() + LOCAL_HEADER_SIZE + header.u16() + header.u16();
      return member.unpack(file.part(start, member.packedSize()));
    } catch (Malformed problem) {
      throw new Failure(attempt + ", which is damaged: " + problem.message());
    } catch (IOException problem) {
      throw new Failure(attempt + " into the folder for temporary files", problem);
    }
  }
}
