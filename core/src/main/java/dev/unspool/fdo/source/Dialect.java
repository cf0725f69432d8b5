package dev.unspool.fdo.source;

/** How one compiler looks up functions and lines in a profile. */
public interface Dialect {
  /** A function's name, without the suffixes that the compiler gives to copies of it. */
  String name(String linkageName);

  /** Whether it tells static functions of one name apart by their source files. */
  boolean knowsFiles();

  /** Whether it may inline a function's own outlined part into it again. */
  boolean splitsFunctions();

  /** Whether {@code is_stmt} marks {@link Statements}, with the discriminators of their blocks. */
  boolean marksStatements();

  Discriminator decode(int encoded);

  /**
   * The parts of a DWARF discriminator.
   *
   * @param base tells the blocks of a line apart, and goes into the profile
   * @param factor how many runs of the source one run of the instruction stands for, as in a
   *     vectorised loop
   * @param copy tells the copies of a block apart, whose counts add up
   */
  record Discriminator(int base, int factor, int copy) {}
}
