package dev.unspool.elf;

/** An executable mapping, as evidence of the layout of its file. */
public record MappedCode(long start, long length, long offset) {
  private static final long PAGE = 4096;

  /**
   * False if the file has its code elsewhere, as a copy of one build may after patchelf. A program
   * at a fixed address must have these bytes at this address, unless this is a second view of some
   * of its code, such as V8 maps near its heap. Of another file we know only that a mapping of just
   * the size of its code is that code.
   */
  public boolean fits(ElfFile file) {
    boolean hasSizeOfCode = false;
    boolean isAboveProgram = true;
    for (Segment segment : file.segments()) {
      isAboveProgram &= Long.compareUnsigned(start, segment.address() + segment.size()) >= 0;
      if (!file.isAtFixedAddress()) {
        hasSizeOfCode |= segment.isCode() && length == endOf(segment) - startOf(segment);
      } else if (segment.type() == Segment.LOAD
          && segment.address() - segment.offset() == start - offset
          && offset < endOf(segment)
          && offset + length > startOf(segment)) {
        return true;
      }
    }
    return file.isAtFixedAddress()
        ? isAboveProgram && isCodeOf(file)
        : !hasSizeOfCode || offset == 0 || isCodeOf(file);
  }

  /** Whether it lies within the pages of one of the file's executable segments. */
  public boolean isCodeOf(ElfFile file) {
    for (Segment segment : file.segments()) {
      if (segment.isCode() && offset >= startOf(segment) && offset + length <= endOf(segment)) {
        return true;
      }
    }
    return false;
  }

  private static long startOf(Segment segment) {
    return segment.offset() & -PAGE;
  }

  private static long endOf(Segment segment) {
    return (segment.offset() + segment.size() + PAGE - 1) & -PAGE;
  }
}
