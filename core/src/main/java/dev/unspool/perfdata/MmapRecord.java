package dev.unspool.perfdata;

import dev.unspool.base.Cursor;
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

  private static final int IS_DATA = 0x2000;
  static final int HAS_BUILD_ID = 0x4000;

  /** Either the device and inode, or a build id in hexadecimal that is not empty. */
  public record FileId(int major, int minor, long inode, long generation, String buildId) {
    /** Whether two files of one path are the same. */
    public boolean isSame(FileId other) {
      return inode == other.inode && buildId.equals(other.buildId);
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

  private static FileId readFileId(Cursor in, int misc) {
    if ((misc & HAS_BUILD_ID) == 0) {
      return new FileId(in.s32(), in.s32(), in.u64(), in.u64(), "");
    }
    int size = in.u8();
    byte[] id = in.skip(3).take(Header.BUILD_ID_BYTES).copy(size);
    return new FileId(0, 0, 0, 0, HexFormat.of().formatHex(id));
  }

  /** The same mapping in another process, which has inherited it. */
  public MmapRecord in(int heir) {
    return new MmapRecord(heir, heir, start, length, offset, file, protection, shared, name);
  }

  public boolean isExecutable() {
    return (protection & EXECUTE) != 0;
  }
}
