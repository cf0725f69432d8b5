package dev.unspool.perfdata;

import dev.unspool.base.MappedFile;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A stretch of a mapped file, read in place. */
final class MappedInput extends ByteInput {
  private static final int STEP = 4 << 20;

  private final MappedFile file;
  private final long limit;
  private @Nullable ReadAhead readAhead;

  MappedInput(MappedFile file, long start, long limit, ByteOrder order) {
    super(new Chunk(file.window(start, 0, order), null), start);
    this.file = file;
    this.limit = limit;
  }

  /** For the one long stretch of a recording, not for each of a directory's many files. */
  MappedInput paged() {
    boolean hasOtherCore = Runtime.getRuntime().availableProcessors() > 1;
    readAhead = limit - position() > 2 * STEP && hasOtherCore ? new ReadAhead(file) : null;
    return this;
  }

  @Override
  boolean extend() {
    int size = (int) Math.min(available() + STEP, limit - position());
    if (size <= available()) {
      return false;
    }
    if (readAhead != null) {
      readAhead.moved(chunk, position() + size, limit);
    }
    moveTo(new Chunk(file.window(position(), size, bytes().order()), null), size);
    return true;
  }
}
