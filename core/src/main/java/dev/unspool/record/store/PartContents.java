package dev.unspool.record.store;

import dev.unspool.pipeline.Sample;
import dev.unspool.stack.SampledStack;
import java.util.BitSet;
import java.util.function.IntConsumer;

/** What the features of a file have to say about its samples. */
final class PartContents {
  final BitSet binaries = new BitSet();
  long samples;
  long firstTime;
  long lastTime;

  /** {@code listener} hears of each binary's number when its first frame comes. */
  void note(Sample sample, IntConsumer listener) {
    lastTime = sample.time();
    long start = sample.event().isOffCpu() ? sample.start() : lastTime;
    firstTime = samples++ == 0 ? start : Math.min(firstTime, start);
    SampledStack frames = sample.stack();
    for (int frame = SampledStack.LEAF; frame < frames.depth(); frame = frames.nextBinary(frame)) {
      int binary = frames.binary(frame);
      if (!binaries.get(binary)) {
        binaries.set(binary);
        listener.accept(binary);
      }
    }
  }

  void addLater(PartContents later) {
    binaries.or(later.binaries);
    if (samples == 0 || (later.samples > 0 && later.firstTime < firstTime)) {
      firstTime = later.firstTime;
    }
    lastTime = later.samples == 0 ? lastTime : later.lastTime;
    samples += later.samples;
  }
}
