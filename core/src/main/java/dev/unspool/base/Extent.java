package dev.unspool.base;

/** The addresses from {@code start} up to {@code end}, such as those of one function. */
public record Extent(long start, long end) {
  public boolean contains(long address) {
    return Long.compareUnsigned(address - start, end - start) < 0;
  }
}
