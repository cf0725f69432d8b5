package dev.unspool.base;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import org.jspecify.annotations.Nullable;

/**
 * Reads a mapped zip file through its central directory, each member once and on first use. The
 * JDK's readers do not tell where a member lies, which it takes to read a stored one in place and
 * to know which library a process has mapped out of an APK.
 */
public final class Zip {
  private static final int LOCAL_HEADER = 0x04034b50;
  private static final int DIRECTORY_ENTRY = 0x02014b50;
  private static final int END = 0x06054b50;
  private static final int END_64_LOCATOR = 0x07064b50;
  private static final int END_SIZE = 22;
  private static final int LOCATOR_SIZE = 20;
  private static final int LOCAL_HEADER_SIZE = 30;
  private static final int MAX_COMMENT = 0xffff;
  private static final int EXTRA_64 = 1;

  /** A larger member is inflated into a temporary file. */
  private static final int MAX_IN_MEMORY = 8 << 20;

  private static final long MAX_SIZE = 1L << 38;

  /** In a 32-bit field, this says that the value is in the entry's 64-bit extra. */
  private static final long WIDE = 0xffffffffL;

  /** A member that is not compressed. Its bytes lie in the zip file from {@code start} on. */
  public record Stored(String name, long start, MappedFile content) {}

  /** What the central directory says. {@code offset} is that of the local header. */
  private record Member(
      String name, int method, long checksum, long size, long packedSize, long offset) {}

  private final String shownName;
  private final MappedFile file;
  private final Map<String, Lazy<MappedFile>> members = new HashMap<>();
  private final TreeMap<Long, Member> stored = new TreeMap<>(); // by their local headers

  public static boolean startsLikeOne(MappedFile file) {
    return file.size() >= 4 && file.window(0, 4, ByteOrder.LITTLE_ENDIAN).getInt() == LOCAL_HEADER;
  }

  /** Null unless the bytes are a sound zip file. */
  public static @Nullable Zip of(String shownName, MappedFile file) {
    try {
      return startsLikeOne(file) ? new Zip(shownName, file) : null;
    } catch (Malformed damaged) {
      return null;
    }
  }

  public Zip(String shownName, MappedFile file) {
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

  public boolean has(String name) {
    return members.containsKey(name);
  }

  /** A damaged member ends the command, lest it pass for a file that was never packed. */
  public @Nullable MappedFile file(String name) {
    Lazy<MappedFile> member = members.get(name);
    return member == null ? null : member.get();
  }

  public void readAll() {
    members.values().forEach(Lazy::get);
  }

  public MappedFile content() {
    return file;
  }

  /** The uncompressed member that has the byte at an offset of the zip file. */
  public @Nullable Stored storedAt(long offset) {
    Map.Entry<Long, Member> before = stored.floorEntry(offset);
    Stored member = before == null ? null : inPlace(before.getValue());
    return member != null && member.content().holds(offset - member.start(), 1) ? member : null;
  }

  /** The member of this name, if it is not compressed. */
  public @Nullable Stored stored(String name) {
    for (Member member : stored.values()) {
      if (member.name().equals(name)) {
        return inPlace(member);
      }
    }
    return null;
  }

  private @Nullable Stored inPlace(Member member) {
    try {
      long start = startOf(member);
      return new Stored(member.name(), start, file.part(start, member.size()));
    } catch (Malformed cut) {
      return null;
    }
  }

  private long startOf(Member member) {
    Cursor header = at(member.offset(), LOCAL_HEADER_SIZE).skip(26);
    return member.offset() + LOCAL_HEADER_SIZE + header.u16() + header.u16();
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
      throw new Malformed("its central directory is missing");
    }
    boolean isWide = end >= LOCATOR_SIZE && tail.getInt(end - LOCATOR_SIZE) == END_64_LOCATOR;
    Cursor place =
        isWide ? at(tail.getLong(end - LOCATOR_SIZE + 8), 56).skip(40) : Cursor.at(tail, end + 12L);
    long size = place.unsigned(isWide ? 8 : 4);
    return at(place.unsigned(isWide ? 8 : 4), size);
  }

  private void readEntry(Cursor in) {
    if (in.s32() != DIRECTORY_ENTRY) {
      throw new Malformed("its central directory has an entry that is none");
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
            name,
            method,
            checksum,
            widen(size, wide),
            widen(packedSize, wide),
            widen(offset, wide));
    members.put(name, new Lazy<>(() -> read(member)));
    if (method == ZipEntry.STORED) {
      stored.put(member.offset(), member);
    }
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

  private MappedFile read(Member member) {
    String attempt = "cannot unpack " + member.name() + " from " + shownName;
    try {
      return unpack(member, file.part(startOf(member), member.packedSize()));
    } catch (Malformed | ZipException | EOFException problem) {
      throw new Failure(attempt + ", which is damaged: " + problem.getMessage());
    } catch (IOException problem) {
      throw new Failure(attempt + " into the folder for temporary files", problem);
    }
  }

  private MappedFile unpack(Member member, MappedFile packed) throws IOException {
    if (member.method != ZipEntry.STORED && member.method != ZipEntry.DEFLATED) {
      throw new Malformed("it is packed by method " + member.method + ", and not by deflate");
    } else if (member.size < 0 || member.size > MAX_SIZE) {
      throw new Malformed("it claims more than the limit of " + (MAX_SIZE >> 30) + " GiB");
    }
    MappedFile plain = member.method == ZipEntry.STORED ? packed : inflate(packed, member.size);
    if (plain.size() != member.size || plain.crc32() != member.checksum) {
      throw new Malformed("its checksum or size is wrong");
    }
    return plain;
  }

  /** Gives no more than the stated size, whatever the packed bytes would yield. */
  private MappedFile inflate(MappedFile packed, long size) throws IOException {
    try (Inflater inflater = new Inflater(true)) {
      InputStream in = new InflaterInputStream(packed.stream(), inflater, 1 << 16);
      if (size > MAX_IN_MEMORY) {
        return file.owner().spool(in, size);
      }
      byte[] plain = in.readNBytes((int) size);
      return MappedFile.of(file.owner().allocate(plain.length).put(plain).flip(), file.owner());
    }
  }
}
