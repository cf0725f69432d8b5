package dev.unspool.symbol;

import org.jspecify.annotations.Nullable;

/**
 * A named stretch of code.
 *
 * @param name as the file spells it, so still mangled
 * @param start in the same space as the address that was asked for
 * @param file the source file of a local symbol, or empty if that is unknown; null for other
 *     symbols
 */
public record Symbol(String name, long start, long size, @Nullable String file) {
  public Symbol(String name, long start, long size) {
    this(name, start, size, null);
  }

  boolean contains(long address) {
    return Long.compareUnsigned(address - start, size) < 0;
  }

  Symbol movedBy(long distance) {
    return new Symbol(name, start + distance, size, file);
  }
}
