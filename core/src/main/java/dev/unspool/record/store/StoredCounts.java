package dev.unspool.record.store;

import dev.unspool.pipeline.Sample;
import dev.unspool.stack.End;

/** Counts the samples that have been stored. */
public final class StoredCounts {
  private final long[] samples;
  private final long[] bytes;
  private final long[] periods;
  private final long[] notSampled;
  private long unwound;
  private long stackless;
  private long whole;
  private long overwritten;

  StoredCounts(int events) {
    samples = new long[events];
    bytes = new long[events];
    periods = new long[events];
    notSampled = new long[events];
  }

  /** {@code end} is that of the stack as it was stored. */
  void add(int event, Sample sample, End end, int size) {
    samples[event]++;
    bytes[event] += size;
    if (sample.isPlaceholder()) {
      notSampled[event] += sample.period();
    }
    periods[event] += sample.period();
    if (sample.isUnwound()) {
      unwound++;
      whole += end.isCut() ? 0 : 1;
    } else if (sample.event().hasDumps()
        && sample.stack().depth() == 0
        && !sample.isPlaceholder()) {
      stackless++;
    }
  }

  void keepOnly(long written) {
    overwritten = samples() - written;
  }

  /** Those of the {@link #samples} that a flight recorder has dropped for later ones. */
  public long overwritten() {
    return overwritten;
  }

  public long samples() {
    long all = 0;
    for (long count : samples) {
      all += count;
    }
    return all;
  }

  /** The sum of an event's periods. */
  public long weight(int event) {
    return periods[event];
  }

  /** The part of it that no true sample stands for. */
  public long notSampled(int event) {
    return notSampled[event];
  }

  long samples(int event) {
    return samples[event];
  }

  long bytes(int event) {
    return bytes[event];
  }

  /** The samples that were to have their stacks unwound, whether or not they have one. */
  public long unwound() {
    return unwound + stackless;
  }

  /** Those of them without a single frame. */
  public long stackless() {
    return stackless;
  }

  /** The unwound stacks that reach a root or their event's depth. */
  public long whole() {
    return whole;
  }
}
