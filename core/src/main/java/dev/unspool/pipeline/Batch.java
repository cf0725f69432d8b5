package dev.unspool.pipeline;

import dev.unspool.perfdata.SampleRecord;
import dev.unspool.unwind.Frames;
import org.jspecify.annotations.Nullable;

/** Consecutive records on their way through a worker. It is filled, built, delivered and reused. */
final class Batch {
  private static final int CAPACITY = 256;
  private static final int FETCHED_TOGETHER = 16;
  private static final int FETCHED_BYTES = 1024;
  private static final int CACHE_LINE = 64;

  private final Frames frames = new Frames();
  private final @Nullable Sample[] entries = new Sample[CAPACITY];
  private int size;

  /** The entry that {@link #keep} will add. One that is no sample has only a record and a task. */
  Sample spare() {
    return get(size);
  }

  void keep() {
    size++;
  }

  Sample get(int index) {
    Sample entry = entries[index];
    if (entry == null) {
      entry = new Sample(frames);
      entries[index] = entry;
    }
    return entry;
  }

  int size() {
    return size;
  }

  boolean isFull() {
    return size == CAPACITY;
  }

  void build(StackBuilder builder) {
    for (int i = 0; i < size; i++) {
      if (i % FETCHED_TOGETHER == 0 && builder.makesStacks()) {
        fetchDumps(i, Math.min(i + FETCHED_TOGETHER, size));
      }
      Sample entry = get(i);
      if (entry.isSample()) {
        builder.build(entry);
      }
    }
  }

  /**
   * An unwinder waits for one cache miss after another. Java has no prefetch, but the processor
   * overlaps reads that nothing waits for.
   */
  private void fetchDumps(int from, int to) {
    for (int i = from; i < to; i++) {
      SampleRecord fields = get(i).fields();
      if (get(i).isSample() && fields.hasDump()) {
        int end = fields.stackAt() + Math.min(fields.stackSize(), FETCHED_BYTES);
        for (int line = fields.registersAt(); line < end; line += CACHE_LINE) {
          var _ = fields.bytes().get(line);
        }
      }
    }
  }

  void clear() {
    size = 0;
    frames.truncate(0);
  }
}
