package dev.unspool.pipeline;

import dev.unspool.perfdata.SampleRecord;
import dev.unspool.runtime.LanguageRuntime;
import dev.unspool.stack.Language;
import dev.unspool.stack.Origin;
import dev.unspool.unwind.Frames;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Puts language frames in the place of the addresses of generated code that a live sample's record
 * has. Those addresses will mean nothing when the process has ended.
 */
final class LanguageAddresses {
  private LanguageAddresses() {}

  /** In the kernel's call chain and in the branch stack. */
  static void replaceRecorded(Sample sample, List<LanguageRuntime> runtimes) {
    SampleRecord fields = sample.fields();
    for (int i = 1; !fields.hasDump() && i < fields.chainLength(); i++) {
      replace(sample, runtimes, fields.chainAt() + Long.BYTES * i);
    }
    for (int i = 0; i < fields.branchCount(); i++) {
      int from = fields.branchesAt() + SampleRecord.BRANCH_SIZE * i;
      replace(sample, runtimes, from);
      replace(sample, runtimes, from + Long.BYTES);
    }
  }

  private static void replace(Sample sample, List<LanguageRuntime> runtimes, int at) {
    ByteBuffer bytes = sample.fields().bytes();
    bytes.putLong(at, frameFor(sample, runtimes, bytes.getLong(at)));
  }

  /** Only a walk can tell which method an interpreter was running. */
  static void replaceLeaf(Sample sample, List<LanguageRuntime> runtimes) {
    Frames frames = sample.frames();
    long ip = sample.fields().ip();
    long innermost = sample.depth > 0 ? frames.address(sample.first) : 0;
    long frame = Language.isFrame(innermost) ? innermost : frameFor(sample, runtimes, ip);
    if (frame != ip && sample.record.isInUserSpace()) {
      sample.fields().replaceIp(frame);
      frames.add(sample.space.at(frame), frame, false, 0, Origin.SAMPLED);
      sample.leaf = frames.size() - 1;
    }
  }

  private static long frameFor(Sample sample, List<LanguageRuntime> runtimes, long address) {
    long frame = address;
    for (int i = 0; i < runtimes.size() && frame == address; i++) {
      frame = runtimes.get(i).frameFor(address, sample.fields().time());
    }
    return frame;
  }
}
