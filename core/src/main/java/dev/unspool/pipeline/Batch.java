package dev.unspool.pipeline;

import dev.unspool.unwind.Frames;
import org.jspecify.annotations.Nullable;

/** Consecutive records on their way through a worker. It is filled, built, delivered and reused. */
final class Batch {
  private static final int CAPACITY = 256;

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
      Sample entry = get(i);
      if (entry.isSample()) {
        builder.build(entry);
      }
    }
  }

  void clear() {
    size = 0;
    frames.truncate(0);
  }
}
