package dev.unspool.record.store;

import dev.unspool.unwind.End;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** Counts the samples that have been stored. */
public final class Tally {
  private final long[] samples;
  private final long[] bytes;
  private final Map<End, long[]> ends = new EnumMap<>(End.class);

  Tally(int events) {
    samples = new long[events];
    bytes = new long[events];
    for (End end : End.values()) {
      ends.put(end, new long[1]);
    }
  }

  void add(int event, int size) {
    samples[event]++;
    bytes[event] += size;
  }

  void addUnwound(End end) {
    counter(end)[0]++;
  }

  private long[] counter(End end) {
    return Objects.requireNonNull(ends.get(end));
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

  /** How many of the unwound stacks end for this reason. */
  public long endingBy(End end) {
    return counter(end)[0];
  }

  /** The unwound stacks: only those that reach a root or their event's depth, or else all. */
  public long unwound(boolean onlyWhole) {
    long count = 0;
    for (End end : End.values()) {
      count += onlyWhole && end.isCut() ? 0 : endingBy(end);
    }
    return count;
  }
}
