package dev.unspool.record.store;

import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Context;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.PerfDataWriter;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.perfdata.SampleType;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.StoredChain;
import dev.unspool.stack.End;
import dev.unspool.stack.SampledStack;
import java.nio.ByteBuffer;

/**
 * Rewrites the samples of one event for a file: its lists cut to the event's depths and, if it is
 * unwound, the user frames in the place of registers and dump.
 */
public final class SampleEncoder {
  private static final long WEIGHT = SampleType.WEIGHT | SampleType.WEIGHT_STRUCT;

  private final Event event;
  private final long storedFields;
  private final boolean losesUserRegisters;
  private final boolean unwinds;
  private final int depth;
  private final int branchDepth;

  /**
   * @param event describes the samples that come
   * @param stored describes those that are written. It may lack registers, dump and hardware trace,
   *     and have a call chain and a transaction word for the dump.
   * @param branchDepth 0 sets no limit
   */
  public SampleEncoder(Event event, Attr stored, int branchDepth) {
    this.event = event;
    storedFields = stored.get(Field.SAMPLE_TYPE);
    losesUserRegisters = loses(SampleType.REGS_USER);
    unwinds = event.hasDumps() && loses(SampleType.STACK_USER);
    int maxStack = (int) stored.get(Field.SAMPLE_MAX_STACK);
    this.depth = maxStack == 0 ? Integer.MAX_VALUE : maxStack;
    this.branchDepth = branchDepth == 0 ? Integer.MAX_VALUE : branchDepth;
  }

  /** Gives the reason why the stored stack ends. */
  public End encode(Sample sample, ByteBuffer out) {
    RawRecord record = sample.record();
    SampleRecord fields = sample.fields();
    int start = out.position();
    int afterChain = fields.afterChain();
    boolean hasNoteInChain = StoredChain.lengthOf(fields) < fields.chainLength();
    // The processor's own transaction word is not to be written over.
    boolean takesNote =
        unwinds
            && !event.has(SampleType.TRANSACTION)
            && !event.hasBranchCallStack()
            && !hasUserChain(fields);
    // No reader could find in the dump what a runtime has added to the stack.
    boolean notesChain = stores(SampleType.STACK_USER) && sample.hasRuntime() && sample.isUnwound();
    End end = sample.end();
    int dumpSize = fields.stackSize();

    record.copyTo(out, record.at(), fields.chainAt() - wordIf(SampleType.CALLCHAIN));
    if (stores(SampleType.CALLCHAIN)) {
      int lost = stores(SampleType.STACK_USER) ? 0 : fields.weightAt() - fields.stackAt();
      if (notesChain) { // the chain comes first, and the dump gets the room that is left
        lost = Math.max(0, dumpSize - 16) & ~7;
      }
      int following = record.end() - afterChain - lost + (unwinds || notesChain ? 8 : 0);
      int limit = out.limit();
      out.limit(Math.max(out.position() + 8, start + PerfDataWriter.MAX_RECORD_SIZE - following));
      int lengthAt = out.position();
      end = putChain(sample, takesNote || notesChain, out);
      int spare = out.remaining() & ~7;
      out.limit(limit);
      if (notesChain || (stores(SampleType.STACK_USER) && hasNoteInChain)) {
        out.putLong(StoredChain.note(end)).putLong(lengthAt, out.getLong(lengthAt) + 1);
      }
      dumpSize -= notesChain ? Math.max(0, lost - spare) : 0;
    }
    record.copyTo(out, afterChain, fields.branchCountAt());
    if (event.has(SampleType.BRANCH_STACK)) {
      putBranches(record, fields, out);
    }
    if (stores(SampleType.REGS_USER)) {
      record.copyTo(
          out, fields.registersAt() - 8, fields.stackAt() - wordIf(SampleType.STACK_USER));
    }
    if (stores(SampleType.STACK_USER)) {
      if (record.size() > PerfDataWriter.MAX_RECORD_SIZE) { // as that of a stop can be
        int following = record.end() - fields.weightAt() + 3 * Long.BYTES;
        dumpSize =
            Math.min(
                dumpSize,
                (start + PerfDataWriter.MAX_RECORD_SIZE - following - out.position()) & ~7);
      }
      end = dumpSize < fields.stackSize() && !notesChain ? End.DUMP_EXHAUSTED : end;
      putDump(record, fields, dumpSize, out);
    }
    boolean hasNote = takesNote || StoredChain.isNote(StoredChain.noteOf(fields));
    putTail(record, fields, hasNote ? StoredChain.note(end) : fields.transaction(), out);
    RawRecord.endAtPosition(out, start);
    return end;
  }

  private static boolean hasUserChain(SampleRecord fields) {
    for (int i = 0; i < fields.chainLength() - 1; i++) {
      if (fields.chain(i) == Context.USER) {
        return true;
      }
    }
    return false;
  }

  /** Puts as much as {@code out} has room for. */
  private End putChain(Sample sample, boolean takesNote, ByteBuffer out) {
    SampleRecord fields = sample.fields();
    int lengthAt = out.position();
    out.putLong(0);
    long note = StoredChain.noteOf(fields);
    boolean isNoted = StoredChain.isNote(note);
    // Registers can also show a caller that a frame-pointer chain has missed.
    boolean remakesUserPart =
        (takesNote || unwinds || losesUserRegisters)
            && fields.hasUserRegisters()
            && !event.hasBranchCallStack()
            && !isNoted;
    End end = isNoted ? StoredChain.end(note) : sample.end();
    int frames = 0;
    for (int i = 0, length = StoredChain.lengthOf(fields); i < length; i++) {
      long entry = fields.chain(i);
      if (entry == Context.USER && remakesUserPart) {
        break;
      } else if (frames == depth || out.remaining() < 8) {
        end = frames == depth ? End.MAX_STACK : End.RECORD_FULL;
        break;
      }
      frames += Context.isMarker(entry) ? 0 : 1;
      out.putLong(entry);
    }
    int last = sample.stack().depth();
    int to = Math.min(depth, last);
    int from = Math.min(to, frames);
    if (remakesUserPart) {
      int reached =
          takesNote
              ? StoredChain.putUserFrames(sample, from, to, out)
              : putPlainly(sample.stack(), from, to, out);
      end = reached < to ? End.RECORD_FULL : to < last ? End.MAX_STACK : end;
    }
    out.putLong(lengthAt, (out.position() - lengthAt) / 8 - 1);
    return end;
  }

  /** Like {@link StoredChain#putUserFrames}, for a sample without a note to explain markers. */
  private static int putPlainly(SampledStack frames, int from, int to, ByteBuffer out) {
    int frame = from;
    for (; frame < to && out.remaining() >= 16; frame++) {
      if (frame == from) {
        out.putLong(Context.USER);
      }
      out.putLong(frames.address(frame));
    }
    return frame;
  }

  /** The newest come first. */
  private void putBranches(RawRecord record, SampleRecord fields, ByteBuffer out) {
    int count = Math.min(fields.branchCount(), branchDepth);
    out.putLong(count);
    if (event.hasBranchIndex() && fields.branchesAt() == fields.branchCountAt() + 8) {
      out.putLong(-1); // the kernel gives an absent stack no index, and perf insists on one
    }
    record.copyTo(
        out, fields.branchCountAt() + 8, fields.branchesAt() + SampleRecord.BRANCH_SIZE * count);
    if (fields.branchCountersAt() >= 0) {
      record.copyTo(out, fields.branchCountersAt(), fields.branchCountersAt() + 8 * count);
    }
  }

  /** What the kernel did not fill holds older records of the ring. */
  private static void putDump(RawRecord record, SampleRecord fields, int size, ByteBuffer out) {
    if (fields.weightAt() == fields.stackAt()) {
      out.putLong(0);
      return;
    }
    int room = Math.max(8, (size + 7) & ~7);
    out.putLong(room);
    out.putLong(out.position() + room - 8, 0);
    record.copyTo(out, fields.stackAt(), fields.stackAt() + size);
    out.position(out.position() + room - size).putLong(size);
  }

  private void putTail(RawRecord record, SampleRecord fields, long transaction, ByteBuffer out) {
    int at = fields.weightAt() + wordIf(WEIGHT) + wordIf(SampleType.DATA_SRC);
    record.copyTo(out, fields.weightAt(), at);
    if (stores(SampleType.TRANSACTION)) {
      out.putLong(transaction);
    }
    at += wordIf(SampleType.TRANSACTION);
    int afterRegisters = at + wordIf(SampleType.REGS_INTR);
    if (event.has(SampleType.REGS_INTR) && fields.interruptAbi() != 0) {
      afterRegisters += 8 * Long.bitCount(event.interruptRegisters());
    }
    int traceAt =
        afterRegisters
            + wordIf(SampleType.PHYS_ADDR)
            + wordIf(SampleType.CGROUP)
            + wordIf(SampleType.DATA_PAGE_SIZE)
            + wordIf(SampleType.CODE_PAGE_SIZE);
    record.copyTo(
        out,
        stores(SampleType.REGS_INTR) ? at : afterRegisters,
        stores(SampleType.AUX) ? record.end() : Math.min(traceAt, record.end()));
  }

  private boolean stores(long field) {
    return (storedFields & field) != 0;
  }

  private boolean loses(long field) {
    return event.has(field) && !stores(field);
  }

  /** The size of a field of one word in the samples that come. */
  private int wordIf(long field) {
    return event.has(field) ? 8 : 0;
  }
}
