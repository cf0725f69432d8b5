package dev.unspool.elf;

/** An entry of the program header table. {@code size} counts the bytes that the file holds. */
public record Segment(int type, int flags, long offset, long address, long size) {
  public static final int LOAD = 1;
  public static final int DYNAMIC = 2;
  public static final int NOTE = 4;
  public static final int EH_FRAME_HEADER = 0x6474e550;
  public static final int SFRAME = 0x6474e554;

  private static final int EXECUTABLE = 1;
  private static final int WRITABLE = 2;

  /** Code whose address is its offset in the file. */
  static Segment code(long offset, long size) {
    return new Segment(LOAD, EXECUTABLE, offset, offset, size);
  }

  public boolean isCode() {
    return type == LOAD && (flags & EXECUTABLE) != 0;
  }

  public boolean isWritable() {
    return (flags & WRITABLE) != 0;
  }

  public boolean contains(long virtualAddress) {
    return Long.compareUnsigned(virtualAddress - address, size) < 0;
  }

  boolean holdsOffset(long fileOffset) {
    return Long.compareUnsigned(fileOffset - offset, size) < 0;
  }
}
