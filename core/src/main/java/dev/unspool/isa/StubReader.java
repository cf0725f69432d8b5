package dev.unspool.isa;

import dev.unspool.base.Cursor;

/** Reads from a PLT stub's instructions which slot of the global offset table it jumps through. */
public interface StubReader {
  long NO_SLOT = -1;

  /** Stubs start at multiples of this many bytes. */
  int alignment();

  int longestStub();

  /**
   * The slot of the stub at the cursor, or {@link #NO_SLOT} if none starts there.
   *
   * @param base the address of the cursor's position 0
   */
  long slot(Cursor code, long base);
}
