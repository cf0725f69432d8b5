package dev.unspool.fdo;

/** How one compiler looks up functions and lines in a profile. */
interface Dialect {
  /** A function's name, without the suffixes that the compiler gives to copies of it. */
  String name(String linkageName);

  /** The part of a DWARF discriminator that tells the blocks of a line apart. */
  int discriminator(int encoded);

  /** How many runs of the source one run of an instruction stands for, as in an unrolled loop. */
  default int duplication(int encoded) {
    return 1;
  }
}
