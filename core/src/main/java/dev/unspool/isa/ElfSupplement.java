package dev.unspool.isa;

/**
 * An architecture's numbers in ELF files, from its processor supplement.
 *
 * @param machine its {@code e_machine}
 * @param absolute32 the type of relocation that writes an address of four bytes
 * @param absolute64 the same for eight bytes, or {@link #NO_RELOCATION}
 * @param indirect the type that stores what an ifunc's resolver returns
 * @param hasMappingSymbols whether symbols such as {@code $x} and {@code $d} mark code and data
 */
public record ElfSupplement(
    int machine, int absolute32, int absolute64, int indirect, boolean hasMappingSymbols) {
  public static final int NO_RELOCATION = -1;

  /** The bytes that an absolute relocation writes; 0 for the other types. */
  public int widthOf(int type) {
    return type == absolute64 ? 8 : type == absolute32 ? 4 : 0;
  }
}
