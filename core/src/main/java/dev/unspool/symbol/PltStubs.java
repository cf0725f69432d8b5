package dev.unspool.symbol;

import dev.unspool.base.Extent;
import dev.unspool.elf.Imports;
import org.jspecify.annotations.Nullable;

/** Names stubs {@code function@plt}. */
record PltStubs(Imports imports, ElfSymbols symbols) {
  @Nullable Symbol at(long address) {
    Imports.Stub stub = imports.stubAt(address);
    if (stub == null) {
      return null;
    }
    // A switch over types would generate a class the first time that it ran.
    String name =
        stub.target() instanceof Imports.Named named
            ? named.name()
            : resolverName(((Imports.Resolved) stub.target()).resolver());
    Extent extent = stub.extent();
    return new Symbol(name + "@plt", extent.start(), extent.end() - extent.start());
  }

  private String resolverName(long resolver) {
    Symbol symbol = symbols.at(resolver);
    return symbol != null ? symbol.name() : "*ABS*+0x" + Long.toHexString(resolver);
  }
}
