package dev.unspool.elf;

import java.util.zip.CRC32C;

/**
 * Tells files apart where a build id does not. For a file without one it is a checksum of the
 * content. For a file with one it stands for the layout, which patchelf changes under the same id.
 * Recordings store it, as docs/file-format.md describes.
 */
public final class Fingerprint {
  /** The recorder has made none. */
  public static final long NONE = 0;

  /** The recorder looked, and the bytes that were mapped are in no file that it could find. */
  public static final long UNKNOWN = 1;

  private static final int HALF_BITS = 28;
  private static final long HALF = (1 << HALF_BITS) - 1;
  private static final int LAYOUT_BITS = 22;

  /** It tells where the section headers are, which stripping changes. */
  private static final int ELF_HEADER = 64;

  private Fingerprint() {}

  /** Reads all of a file that has no build id. */
  public static long of(ElfFile file) {
    return file.buildId() == null ? ofContent(file) : ofLayout(file);
  }

  public static boolean isKnown(long fingerprint) {
    return fingerprint != NONE && fingerprint != UNKNOWN;
  }

  /**
   * A CRC of the code, and below it one of the whole file. Processors compute those many times as
   * fast as a digest. It guards against mistakes, not against forgery.
   */
  public static long ofContent(ElfFile file) {
    CRC32C code = new CRC32C();
    for (Segment segment : file.segments()) {
      long header = segment.offset() == 0 ? Math.min(ELF_HEADER, segment.size()) : 0;
      if (segment.isCode() && file.content().holds(segment.offset(), segment.size())) {
        file.content().part(segment.offset() + header, segment.size() - header).addTo(code);
      }
    }
    long upper = (code.getValue() ^ ofLayout(file)) & HALF;
    return Math.max(UNKNOWN + 1, upper << HALF_BITS | (file.content().crc32() & HALF));
  }

  /** Whether two files have the same code, as one has with its stripped copy. */
  public static boolean haveSameCode(long content, long other) {
    return content >>> HALF_BITS == other >>> HALF_BITS;
  }

  /** Stripping a file leaves its code where it is, and so leaves this as it is. */
  private static long ofLayout(ElfFile file) {
    long mixed = 0;
    for (Segment segment : file.segments()) {
      if (segment.isCode()) {
        mixed = (mixed + segment.address() - segment.offset() + 1) * 0x9e37_79b9_7f4a_7c15L;
      }
    }
    return Math.max(UNKNOWN + 1, mixed >>> (Long.SIZE - LAYOUT_BITS));
  }
}
