package dev.unspool.process;

import dev.unspool.elf.Binary;

/** The addresses from {@code start} up to {@code end}, which show a binary from an offset on. */
public record Mapping(long start, long end, long fileOffset, Binary binary, boolean executable) {
  public boolean contains(long address) {
    return Long.compareUnsigned(address - start, end - start) < 0;
  }

  /**
   * What identifies an address within the binary, in whichever process: see {@link Binary.Kind}.
   */
  public long relative(long address) {
    return binary.kind().countsFromFile() ? address - start + fileOffset : address;
  }

  Mapping between(long from, long to) {
    return new Mapping(from, to, fileOffset + (from - start), binary, executable);
  }
}
