package dev.unspool.pipeline;

import dev.unspool.perfdata.RawRecord;
import dev.unspool.unwind.Frames;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Consecutive records on their way through a worker. It is filled, built, delivered and reused. */
final class Batch {
  private static final int CAPACITY = Sample.PER_BATCH;
  private static final int FETCHED_TOGETHER = 16;
  private static final int THREADS_TOLD_APART = 128;

  private final Frames frames = new Frames();
  private final @Nullable Sample[] entries = new Sample[CAPACITY];
  private final @Nullable Sample[] latest = new Sample[THREADS_TOLD_APART];
  private final SampleSink sink;
  private int size;

  Batch(SampleSink sink) {
    this.sink = sink;
  }

  SampleSink sink() {
    return sink;
  }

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
      entry = new Sample(frames, index);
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
    Arrays.fill(latest, null);
    for (int from = 0; from < size; from += FETCHED_TOGETHER) {
      int to = Math.min(from + FETCHED_TOGETHER, size);
      fetch(from, to);
      for (int i = from; i < to; i++) {
        Sample entry = get(i);
        if (entry.isSample() && entry.parses()) {
          builder.build(entry);
          entry.isPrepared = !entry.lasts();
          if (entry.isPrepared) {
            compareWithPrevious(entry);
            sink.prepare(entry);
          }
        }
      }
    }
  }

  private void compareWithPrevious(Sample sample) {
    int thread = sample.task.number() & (THREADS_TOLD_APART - 1);
    Sample previous = latest[thread];
    latest[thread] = sample;
    sample.sharedDepth = 0;
    if (previous != null) {
      int most = Math.min(sample.depth, previous.depth);
      sample.previous = previous.index();
      sample.sharedDepth = frames.sharedCallers(sample.last(), previous.last(), most);
    }
  }

  /**
   * Both ends of a record are needed to parse it, and each is a miss of the caches and the TLB.
   * Java has no prefetch, but the processor overlaps reads that nothing waits for.
   */
  private void fetch(int from, int to) {
    for (int i = from; i < to; i++) {
      RawRecord record = get(i).record;
      var _ = record.bytes().get(record.at()) + record.bytes().get(record.end() - 1);
    }
  }

  void clear() {
    size = 0;
    frames.truncate(0);
  }
}
