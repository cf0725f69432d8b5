package dev.unspool.elf;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;

/** Steps through a section of type {@code REL} or {@code RELA}. */
public final class Relocations {
  private final Cursor in;
  private final int wordSize;
  private final boolean hasAddends;
  private long offset;
  private long info;
  private long addend;

  /** Throws {@link Malformed} if the file does not hold the section. */
  public Relocations(ElfFile file, Section section) {
    in = new Cursor(file.bytes(section));
    wordSize = file.wordSize();
    hasAddends = section.type() == Section.RELA;
  }

  public boolean next() {
    if (in.remaining() < (hasAddends ? 3 : 2) * wordSize) {
      return false;
    }
    offset = in.unsigned(wordSize);
    info = in.unsigned(wordSize);
    addend = hasAddends ? in.unsigned(wordSize) : 0;
    return true;
  }

  /** The place to change: an address, or in a relocatable file an offset into a section. */
  public long offset() {
    return offset;
  }

  public int type() {
    return wordSize == 8 ? (int) info : (int) info & 0xff;
  }

  public long symbol() {
    return info >>> (wordSize == 8 ? 32 : 8);
  }

  /** Without addends of their own, relocations find theirs at the place that they change. */
  public boolean hasAddends() {
    return hasAddends;
  }

  public long addend() {
    return addend;
  }
}
