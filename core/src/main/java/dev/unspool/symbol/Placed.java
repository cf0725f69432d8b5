package dev.unspool.symbol;

import org.jspecify.annotations.Nullable;

/** An image as a recording counts its addresses: {@code shift} above its virtual ones. */
record Placed(ImageNames names, long shift) {
  @Nullable Symbol symbol(long address) {
    Symbol symbol = names.function(address - shift);
    return symbol == null ? null : symbol.movedBy(shift);
  }
}
