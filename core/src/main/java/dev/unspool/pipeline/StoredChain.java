package dev.unspool.pipeline;

import dev.unspool.perfdata.Context;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import dev.unspool.stack.SampledStack;
import java.nio.ByteBuffer;

/**
 * How a stack that was unwound while recording keeps its end reason and origins in an ordinary
 * sample. This is a stored format, described in docs/file-format.md.
 */
public final class StoredChain {
  private static final long SIGNATURE = 0x5553; // "US"
  private static final long VERSION = 1;
  private static final End[] ENDS = End.values();
  private static final Origin[] ORIGINS = Origin.values();

  /** Added to a run of markers before an instruction that a signal interrupted. */
  private static final int INTERRUPTED = 8;

  private StoredChain() {}

  /** The sample's {@code PERF_SAMPLE_TRANSACTION} word. */
  public static long note(End end) {
    return SIGNATURE << 48 | VERSION << 40 | (long) end.ordinal() << 32;
  }

  public static boolean isNote(long word) {
    return word >>> 40 == (SIGNATURE << 8 | VERSION);
  }

  /**
   * The word that may be a sample's note. One that keeps its dump has no transaction word, so if it
   * has a chain that no reader could make from the dump, the note ends that chain.
   */
  public static long noteOf(SampleRecord fields) {
    int length = lengthOf(fields);
    return length < fields.chainLength() ? fields.chain(length) : fields.transaction();
  }

  /** That of the chain without a note. */
  public static int lengthOf(SampleRecord fields) {
    int last = fields.chainLength() - 1;
    return fields.hasDump() && last >= 0 && isNote(fields.chain(last)) ? last : last + 1;
  }

  public static End end(long note) {
    int ordinal = (int) (note >>> 32) & 0xff;
    return ordinal < ENDS.length ? ENDS[ordinal] : End.CHAIN_END;
  }

  /**
   * Puts the user part of a chain, markers included, for the frames from {@code from} up to {@code
   * to}, as far as {@code out} has room. Gives the index of the first frame that was left out.
   */
  public static int putUserFrames(Sample sample, int from, int to, ByteBuffer out) {
    SampledStack frames = sample.stack();
    Origin current = Origin.TABLE;
    for (int frame = from; frame < to; ) {
      int markers = 1;
      if (frame > from) {
        Origin origin = frames.origin(frame);
        int interrupted = frames.isReturn(frame) ? 0 : INTERRUPTED;
        markers = origin == current && interrupted == 0 ? 0 : origin.ordinal() + interrupted;
        current = origin;
      }
      if (out.remaining() < 8 * (markers + 1)) {
        return frame;
      }
      for (int i = 0; i < markers; i++) {
        out.putLong(Context.USER);
      }
      // The callers that were found in the same way need no markers between them.
      int most = frame > from && frames.isReturn(frame) ? out.remaining() / 8 : 1;
      int end = sample.first + Math.min(to, frame + most);
      frame = sample.frames().putAlike(sample.first + frame, end, out) - sample.first;
    }
    return to;
  }

  /** The origin of the frames that follow a run of this many markers. */
  static Origin origin(int markers) {
    return ORIGINS[Math.min(markers % INTERRUPTED, ORIGINS.length - 1)];
  }

  static boolean isInterrupted(int markers) {
    return markers >= INTERRUPTED;
  }
}
