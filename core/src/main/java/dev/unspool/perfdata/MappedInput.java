package dev.unspool.perfdata;

import dev.unspool.base.MappedFile;
import java.nio.ByteOrder;

/** A stretch of a mapped file, read in place. */
final class MappedInput extends Input {
  private static final int WINDOW = 1 << 30;

  private final MappedFile file;
  private final long limit;

  MappedInput(MappedFile file, long start, long limit, ByteOrder order) {
    super(new Chunk(file.window(start, 0, order), null), start);
    this.file = file;
    this.limit = limit;
  }

  @Override
  boolean extend() {
    int size = (int) Math.min(WINDOW, limit - position());
    if (size <= available()) {
      return false;
    }
    moveTo(new Chunk(file.window(position(), size, bytes().order()), null), size);
    return true;
  }
}
