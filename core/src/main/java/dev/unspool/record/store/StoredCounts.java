package dev.unspool.record.store;

import dev.unspool.stack.End;

/** Counts the samples that have been stored. */
public final class StoredCounts {
  private final long[] samples;
  private final long[] bytes;
  private long unwound;
  private long whole;

  StoredCounts(int events) {
    samples = new long[events];
    bytes = new long[events];
  }

  void add(int event, int size) {
    samples[event]++;
    bytes[event] += size;
  }

  void addUnwound(End end) {
    unwound++;
    whole += end.isCut() ? 0 : 1;
  }

  public long samples() {
    long all = 0;
    for (long count : samples) {
      all += count;
    }
    return all;
  }

  long samples(int event) {
    return samples[event];
  }

  long bytes(int event) {
    return bytes[event];
  }

  public long unwound() {
    return unwound;
  }

  /** The unwound stacks that reach a root or their event's depth. */
  public long whole() {
    return whole;
  }
}
