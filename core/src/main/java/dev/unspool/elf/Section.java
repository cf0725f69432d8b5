package dev.unspool.elf;

/** An entry of the section header table. */
public record Section(
    String name,
    int type,
    long flags,
    long address,
    long offset,
    long size,
    int link,
    int info,
    long alignment) {
  public static final int PROGBITS = 1;
  public static final int SYMTAB = 2;
  public static final int RELA = 4;
  public static final int NOTE = 7;
  public static final int NOBITS = 8;
  public static final int REL = 9;
  public static final int DYNSYM = 11;

  private static final int ALLOC = 0x2;
  private static final int EXECUTABLE = 0x4;
  private static final int COMPRESSED = 0x800;

  static Section loaded(String name, boolean isCode, long address, long offset, long size) {
    long flags = ALLOC | (isCode ? EXECUTABLE : 0);
    return new Section(name, PROGBITS, flags, address, offset, size, 0, 0, 1);
  }

  public boolean isCode() {
    return (flags & EXECUTABLE) != 0;
  }

  /** Whether it takes up memory when the program runs. */
  public boolean isLoaded() {
    return (flags & ALLOC) != 0;
  }

  /** Whether it is a procedure linkage table. */
  public boolean holdsStubs() {
    return isCode() && type == PROGBITS && (name.startsWith(".plt") || name.equals(".iplt"));
  }

  public boolean holdsRelocations() {
    return type == REL || type == RELA;
  }

  /** Of the kind that an object file leaves to be relocated, which split DWARF is not. */
  boolean isDebugInfo() {
    return type == PROGBITS && size > 0 && name.contains("debug_") && !name.endsWith(".dwo");
  }

  Section at(long newAddress) {
    return new Section(name, type, flags, newAddress, offset, size, link, info, alignment);
  }

  boolean isCompressed() {
    return (flags & COMPRESSED) != 0;
  }

  public boolean contains(long virtualAddress) {
    return Long.compareUnsigned(virtualAddress - address, size) < 0;
  }
}
