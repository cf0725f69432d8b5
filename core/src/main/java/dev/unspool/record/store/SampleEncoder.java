package dev.unspool.record.store;

import dev.unspool.perfdata.Context;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.PerfDataWriter;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.perfdata.SampleType;
import dev.unspool.profile.Sample;
import dev.unspool.profile.StoredChain;
import dev.unspool.unwind.End;
import java.nio.ByteBuffer;

/**
 * Rewrites the samples of one event for the file: its lists cut to the event's depths and, if it is
 * unwound, the user frames in the place of registers and dump.
 */
final class SampleEncoder {
  private static final int BRANCH_SIZE = 24;

  private final Event event;
  private final boolean unwinds;
  private final int depth;
  private final int branchDepth;

  /** {@code event} is as in the rings. A depth of 0 sets no limit. */
  SampleEncoder(Event event, boolean unwinds, int branchDepth) {
    this.event = event;
    this.unwinds = unwinds;
    this.depth = event.maxStack() == 0 ? Integer.MAX_VALUE : event.maxStack();
    this.branchDepth = branchDepth == 0 ? Integer.MAX_VALUE : branchDepth;
  }

  /** Gives the reason why the stored stack ends. */
  End encode(Sample sample, ByteBuffer out) {
    RawRecord record = sample.record();
    SampleRecord fields = sample.fields();
    int start = out.position();
    int afterChain = fields.chainAt() + 8 * fields.chainLength();
    int registersAt = fields.registersAt() - (event.has(SampleType.REGS_USER) ? 8 : 0);
    End end = sample.end();
    record.copyTo(out, record.at(), fields.chainAt());
    if (event.has(SampleType.CALLCHAIN)) {
      int lengthAt = out.position() - 8;
      int kernelFrames = putChain(fields, out);
      if (unwinds) {
        int following = registersAt - afterChain + 2 * 8;
        int limit = out.limit();
        out.limit(start + PerfDataWriter.MAX_RECORD_SIZE - following);
        int to = sample.first() + sample.depth();
        int from = Math.min(to, sample.first() + kernelFrames);
        end =
            StoredChain.putUserFrames(sample.frames(), from, to, out) < to ? End.RECORD_FULL : end;
        out.limit(limit);
      }
      out.putLong(lengthAt, (out.position() - lengthAt) / 8 - 1);
    }
    putRawAndBranches(record, fields, afterChain, registersAt, out);
    if (unwinds) {
      if (event.has(SampleType.DATA_SRC)) {
        out.putLong(fields.dataSource());
      }
      out.putLong(StoredChain.note(end));
    } else {
      record.copyTo(out, registersAt, record.end());
    }
    RawRecord.endAtPosition(out, start);
    return end;
  }

  /** Puts the kernel's own chain, and gives the number of its frames. */
  private int putChain(SampleRecord fields, ByteBuffer out) {
    int frames = 0;
    for (int i = 0; i < fields.chainLength() && frames < depth; i++) {
      long entry = fields.chain(i);
      frames += Context.isMarker(entry) ? 0 : 1;
      out.putLong(entry);
    }
    return frames;
  }

  private void putRawAndBranches(
      RawRecord record, SampleRecord fields, int from, int to, ByteBuffer out) {
    int surplus = Math.max(0, fields.branchCount() - branchDepth);
    int countAt =
        out.position() + (event.has(SampleType.RAW) ? 4 + record.bytes().getInt(from) : 0);
    record.copyTo(out, from, to - BRANCH_SIZE * surplus); // the newest branches come first
    if (surplus > 0) {
      out.putLong(countAt, branchDepth);
    }
  }
}
