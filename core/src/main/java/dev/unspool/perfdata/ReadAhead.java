package dev.unspool.perfdata;

import dev.unspool.base.BackgroundExecutor;
import dev.unspool.base.MappedFile;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.concurrent.Executor;

/**
 * Maps a file's pages ahead of its reader and unmaps them behind it, on another core. The kernel
 * takes as long for that as we take to walk the records. Reading does not depend on either.
 */
final class ReadAhead {
  /** Two of perf's rounds are read at one go. */
  private static final long LEAD = 128 << 20;

  /** The kernel maps this much at each fault. */
  private static final int FAULT_AROUND = 1 << 16;

  private final MappedFile file;

  // Its faults are no loss: the reader reports a file that is cut short, and pages may stay mapped.
  private final Executor executor =
      BackgroundExecutor.queue(
          Thread.ofPlatform().name("pager").uncaughtExceptionHandler((_, _) -> {}));

  private final ArrayDeque<Chunk> passed = new ArrayDeque<>();
  private long mappedUpTo;
  private volatile long reached;

  ReadAhead(MappedFile file) {
    this.file = file;
  }

  /** The reader has left a window for one that ends at {@code end}, on its way to {@code limit}. */
  void moved(Chunk left, long end, long limit) {
    reached = end;
    long from = Math.max(mappedUpTo, end);
    long to = Math.min(end + LEAD, limit);
    mappedUpTo = to;
    executor.execute(() -> map(from, to));
    passed.add(left); // the reader still holds it, so the queue never runs empty
    while (!passed.element().isHeld()) {
      ByteBuffer done = passed.remove().bytes();
      executor.execute(() -> unmap(done));
    }
  }

  private void map(long from, long to) {
    ByteBuffer bytes = file.window(from, to - from, ByteOrder.BIG_ENDIAN);
    for (int at = 0; at < bytes.limit(); at += FAULT_AROUND) {
      if (from + at >= reached) {
        var _ = bytes.get(at);
      }
    }
  }

  private static void unmap(ByteBuffer bytes) {
    MemorySegment pages = MemorySegment.ofBuffer(bytes);
    if (pages.isMapped()) {
      pages.unload();
    }
  }
}
