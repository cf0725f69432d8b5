package dev.unspool.symbol;

/**
 * A named stretch of code.
 *
 * @param name as the file spells it, so still mangled
 * @param start in the same space as the address that was asked for
 */
public record Symbol(String name, long start, long size) {
  boolean contains(long address) {
    return Long.compareUnsigned(address - start, size) < 0;
  }

  Symbol movedBy(long distance) {
    return new Symbol(name, start + distance, size);
  }
}
