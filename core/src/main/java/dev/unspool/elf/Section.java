package dev.unspool.elf;

/** An entry of the section header table. */
public record Section(
    String name, int type, long flags, long address, long offset, long size, int link, int info) {
  public static final int SYMTAB = 2;
  public static final int RELA = 4;
  public static final int NOTE = 7;
  public static final int NOBITS = 8;
  public static final int REL = 9;
  public static final int DYNSYM = 11;

  public boolean isCode() {
    return (flags & 0x4) != 0;
  }

  boolean isCompressed() {
    return (flags & 0x800) != 0;
  }

  public boolean contains(long virtualAddress) {
    return Long.compareUnsigned(virtualAddress - address, size) < 0;
  }
}
