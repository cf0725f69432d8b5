package dev.unspool.pipeline;

import com.carrotsearch.hppc.BitMixer;
import dev.unspool.base.Lazy;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.stack.SampledStack;
import dev.unspool.symbol.Symbolizer;
import java.util.BitSet;

/**
 * Has the workers read debug information ahead of a sink that names frames as they come. In a large
 * binary that is most of the work, since frame after frame falls in a unit that is yet to be read.
 * In a small one it would only look up each frame twice.
 */
public final class DebugPrefetcher implements SampleSink {
  private static final int REMEMBERED_FRAMES = 1 << 18;

  private final Symbolizer symbolizer;
  private final Binaries binaries;
  private final boolean withLines;
  private final Thread sinkThread = Thread.currentThread();

  /** The hashes of frames, for all batches. Threads may race, since a mistake costs only time. */
  private final Lazy<int[]> seen;

  // By the binary's number. Each batch has its own.
  private final BitSet judged = new BitSet();
  private final BitSet large = new BitSet();

  public DebugPrefetcher(Symbolizer symbolizer, Binaries binaries, boolean withLines) {
    this(symbolizer, binaries, withLines, new Lazy<>(() -> new int[REMEMBERED_FRAMES]));
  }

  private DebugPrefetcher(
      Symbolizer symbolizer, Binaries binaries, boolean withLines, Lazy<int[]> seen) {
    this.symbolizer = symbolizer;
    this.binaries = binaries;
    this.withLines = withLines;
    this.seen = seen;
  }

  @Override
  public SampleSink forBatch() {
    return new DebugPrefetcher(symbolizer, binaries, withLines, seen);
  }

  @Override
  public void sample(Sample sample) {}

  @Override
  public void prepare(Sample sample) {
    if (Thread.currentThread().equals(sinkThread)) {
      return;
    }
    SampledStack stack = sample.stack();
    for (int frame = 0, end = stack.depth() - sample.sharedDepth(); frame < end; ) {
      if (isLarge(stack, frame)) {
        readAhead(stack, frame++);
      } else {
        frame = stack.nextBinary(frame);
      }
    }
  }

  private boolean isLarge(SampledStack stack, int frame) {
    int binary = stack.binary(frame);
    if (!judged.get(binary)) {
      judged.set(binary);
      large.set(binary, symbolizer.hasLargeDebugInfo(binaries.get(binary)));
    }
    return large.get(binary);
  }

  private void readAhead(SampledStack stack, int frame) {
    long address = stack.relative(frame) - (stack.isReturn(frame) ? 1 : 0);
    long hash = BitMixer.mix64(address + ((long) stack.binary(frame) << 48));
    int slot = (int) (hash >>> 32) & (REMEMBERED_FRAMES - 1);
    int[] hashes = seen.get();
    if (hashes[slot] != (int) hash) {
      hashes[slot] = (int) hash;
      Binary binary = binaries.get(stack.binary(frame));
      var _ = withLines ? symbolizer.source(binary, address) : symbolizer.inlines(binary, address);
    }
  }
}
