package dev.unspool.elf;

import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import dev.unspool.isa.Architecture;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A {@code .symtab} or {@code .dynsym} section, read in place. Symbols are known by number. */
public final class SymbolTable {
  public static final int NOTYPE = 0;
  public static final int OBJECT = 1;
  public static final int FUNC = 2;
  public static final int FILE = 4;
  public static final int IFUNC = 10;

  public static final int LOCAL = 0;
  public static final int GLOBAL = 1;
  public static final int WEAK = 2;

  private static final int INTERNAL = 1;
  private static final int HIDDEN = 2;
  private static final int FIRST_RESERVED_SECTION = 0xff00;

  private final boolean isRelocatable;
  private final Section[] sections;
  private final ByteBuffer entries;
  private final ByteBuffer names;
  private final boolean wide;
  private final int entrySize;
  private final int infoOffset;
  private final long modeBit;

  /** Throws {@link Malformed} if the file does not hold the section or its names. */
  public SymbolTable(ElfFile file, Section section) {
    isRelocatable = file.isRelocatable();
    sections = file.sections().toArray(new Section[0]);
    entries = file.bytes(section);
    names = file.bytes(file.section(section.link()));
    wide = file.wordSize() == 8;
    entrySize = wide ? 24 : 16;
    infoOffset = wide ? 4 : 12;
    Architecture architecture = file.architecture();
    modeBit = architecture == null ? 0 : architecture.modeBit();
  }

  public int count() {
    return entries.limit() / entrySize;
  }

  public String name(int symbol) {
    int offset = entries.getInt(symbol * entrySize);
    return offset < 0 || offset >= names.limit()
        ? ""
        : Text.terminated(names, offset, names.limit());
  }

  /** The first byte of the name, or 0 if there is no name. */
  public int initial(int symbol) {
    int offset = entries.getInt(symbol * entrySize);
    return offset < 0 || offset >= names.limit() ? 0 : names.get(offset);
  }

  /** The virtual address, without the bit that marks a function as Thumb code. */
  public long address(int symbol) {
    long value = word(symbol, 1);
    if (modeBit != 0 && (type(symbol) == FUNC || type(symbol) == IFUNC)) {
      value &= ~modeBit;
    }
    Section home = isRelocatable ? section(symbol) : null;
    return home == null ? value : home.address() + value;
  }

  /** What a call to a function jumps to: its address, with the bit that marks Thumb code. */
  public long entry(int symbol) {
    return address(symbol) | (word(symbol, 1) & modeBit);
  }

  public long size(int symbol) {
    return word(symbol, 2);
  }

  public int type(int symbol) {
    return entries.get(symbol * entrySize + infoOffset) & 0xf;
  }

  public int binding(int symbol) {
    return (entries.get(symbol * entrySize + infoOffset) >> 4) & 0xf;
  }

  public boolean isHidden(int symbol) {
    int visibility = entries.get(symbol * entrySize + infoOffset + 1) & 3;
    return visibility == INTERNAL || visibility == HIDDEN;
  }

  /** Where the symbol is defined; null for an undefined or an absolute one. */
  public @Nullable Section section(int symbol) {
    int index = entries.getChar(symbol * entrySize + infoOffset + 2);
    boolean real = index > 0 && index < FIRST_RESERVED_SECTION && index < sections.length;
    return real ? sections[index] : null;
  }

  private long word(int symbol, int field) {
    return wide
        ? entries.getLong(symbol * entrySize + 8 * field)
        : Integer.toUnsignedLong(entries.getInt(symbol * entrySize + 4 * field));
  }
}
