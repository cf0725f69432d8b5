package dev.unspool.runtime.hotspot;

import dev.unspool.base.Extent;
import dev.unspool.isa.Code;
import dev.unspool.runtime.ProcessMemory;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** The bytes of stubs, read as they are needed. A JVM adds to some blobs. */
final class StubCode extends Code {
  private static final int WINDOW = 1024;

  private final ProcessMemory memory;
  private final Extent extent;
  private @Nullable Part window;

  StubCode(ProcessMemory memory, Extent extent) {
    this.memory = memory;
    this.extent = extent;
  }

  /** Forgets what it has read. */
  void refresh() {
    window = null;
  }

  @Override
  protected @Nullable Part find(long address, int size) {
    if (address < extent.start() || address > extent.end() - size) {
      return null;
    } else if (window == null || !window.holds(address, size)) {
      ByteBuffer read = memory.peek(address, WINDOW);
      window = new Part(address, ByteBuffer.allocate(read.remaining()).put(read).flip());
    }
    return window.holds(address, size) ? window : null;
  }
}
