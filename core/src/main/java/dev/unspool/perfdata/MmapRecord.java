package dev.unspool.perfdata;

import dev.unspool.base.Cursor;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/**
 * An MMAP or MMAP2 record.
 *
 * @param file what an MMAP2 record adds; all zeros for an MMAP
 */
public record MmapRecord(
    int pid,
    int tid,
    long start,
    long length,
    long offset,
    FileId file,
    int protection,
    boolean shared,
    String name) {
  public static final int READ = 1;
  public static final int WRITE = 2;
  public static final int EXECUTE = 4;

  // Places in an MMAP2 record.
  private static final int BESIDE_BUILD_ID_AT = 41;
  private static final int GENERATION_AT = 56;

  private static final int IS_DATA = 0x2000;
  static final int HAS_BUILD_ID = 0x4000;

  /** What the kernel appends to the path of a file that has been removed or replaced. */
  public static final String DELETED = " (deleted)";

  /**
   * Either the device and inode, or a build id in hexadecimal that is not empty.
   *
   * @param generation beside a build id, the three bytes that the kernel leaves unused there
   */
  public record FileId(int major, int minor, long inode, long generation, String buildId) {
    /** The fingerprint of bytes that the recorder could find in no file. */
    public static final long NO_FILE = 1;

    // A fingerprint of version 1 has this above it. A real generation has 32 bits.
    private static final long BESIDE_INODE = 0x51L << 56;
    private static final long BESIDE_BUILD_ID = 1L << 22;

    /** Whether two files of one path are the same. */
    public boolean isSame(FileId other) {
      return inode == other.inode
          && generation == other.generation
          && buildId.equals(other.buildId);
    }

    /** What unspool's recorder has noted of the file's content or layout, or 0. */
    public long fingerprint() {
      long mark = buildId.isEmpty() ? BESIDE_INODE : BESIDE_BUILD_ID;
      long bits = Long.lowestOneBit(mark) - 1;
      return (generation & ~bits) == mark ? generation & bits : 0;
    }

    /** Puts its fingerprint into an MMAP2 record of the same file, which starts at {@code at}. */
    public void putFingerprint(ByteBuffer record, int at) {
      if (buildId.isEmpty()) {
        record.putLong(at + GENERATION_AT, generation);
      } else {
        record.put(at + BESIDE_BUILD_ID_AT, (byte) (generation >> 16));
        record.putShort(at + BESIDE_BUILD_ID_AT + 1, (short) generation);
      }
    }

    /** {@code id} is empty for a file that has no build id. */
    public FileId with(String id, long fingerprint) {
      return id.isEmpty()
          ? new FileId(major, minor, inode, BESIDE_INODE | fingerprint, id)
          : new FileId(
              0,
              0,
              0,
              BESIDE_BUILD_ID | fingerprint,
              id.substring(0, Math.min(id.length(), 2 * Header.BUILD_ID_BYTES)));
    }
  }

  public static MmapRecord of(RawRecord record) {
    Cursor in = record.body();
    int pid = in.s32();
    int tid = in.s32();
    long start = in.u64();
    long length = in.u64();
    long offset = in.u64();
    boolean isFull = record.type() == RecordType.MMAP2;
    FileId file = isFull ? readFileId(in, record.misc()) : new FileId(0, 0, 0, 0, "");
    int implied = (record.misc() & IS_DATA) != 0 ? READ : READ | EXECUTE;
    int protection = isFull ? in.s32() : implied;
    boolean shared = isFull && (in.s32() & 1) != 0;
    return new MmapRecord(
        pid,
        tid,
        start,
        length,
        offset,
        file,
        protection == 0 && (record.misc() & IS_DATA) == 0 ? implied : protection,
        shared,
        in.padded(in.remaining()));
  }

  /** Code that a recorder makes up. Its name is in brackets, as that of any special mapping is. */
  public static MmapRecord ofNoFile(int pid, long start, long length, String name) {
    FileId none = new FileId(0, 0, 0, 0, "");
    return new MmapRecord(pid, pid, start, length, 0, none, READ | EXECUTE, false, name);
  }

  private static FileId readFileId(Cursor in, int misc) {
    if ((misc & HAS_BUILD_ID) == 0) {
      return new FileId(in.s32(), in.s32(), in.u64(), in.u64(), "");
    }
    int size = in.u8();
    int unused = in.u8() << 16 | in.u16();
    byte[] id = in.take(Header.BUILD_ID_BYTES).copy(size);
    return new FileId(0, 0, 0, id.length == 0 ? 0 : unused, HexFormat.of().formatHex(id));
  }

  /** The same mapping in another process, which has inherited it. */
  public MmapRecord in(int heir) {
    return new MmapRecord(heir, heir, start, length, offset, file, protection, shared, name);
  }

  /** The same addresses, as a part of another file. */
  public MmapRecord showing(String path, long from, FileId id) {
    return new MmapRecord(pid, tid, start, length, from, id, protection, shared, path);
  }

  public MmapRecord with(FileId id) {
    return showing(name, offset, id);
  }

  /** Its part between two addresses. */
  public MmapRecord between(long from, long to) {
    long moved = offset + (from - start);
    return new MmapRecord(pid, tid, from, to - from, moved, file, protection, shared, name);
  }

  public long end() {
    return start + length;
  }

  /** Whether it is memory that no file stands behind. */
  public boolean isAnonymous() {
    return name.equals("//anon")
        || name.equals("[heap]")
        || name.startsWith("[anon:")
        || name.startsWith("[stack")
        || name.startsWith("/dev/zero")
        || name.startsWith("/anon_hugepage")
        || name.startsWith("/SYSV");
  }

  public boolean isMemfd() {
    return name.startsWith("/memfd:");
  }

  /**
   * A memfd holds generated code, as .NET's does, unless a recorder has found an ELF file in it.
   */
  public boolean hasFile() {
    return isMemfd()
        ? !file.buildId().isEmpty() || file.fingerprint() > FileId.NO_FILE
        : !isAnonymous() && !name.startsWith("[");
  }

  public boolean isGeneratedCode() {
    return isExecutable() && !hasFile() && (isAnonymous() || isMemfd());
  }

  public boolean isWritable() {
    return (protection & WRITE) != 0;
  }

  public boolean isExecutable() {
    return (protection & EXECUTE) != 0;
  }
}
