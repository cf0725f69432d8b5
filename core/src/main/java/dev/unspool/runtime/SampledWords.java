package dev.unspool.runtime;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Malformed;
import dev.unspool.unwind.UnwindCursor;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * The words that were taken together with a sample's dump, and so are exactly as old. They travel
 * as the user part of its call chain, and are not stored. The kernel puts its chain of frame
 * pointers there. For a thread that held still there is a part for each runtime, after its length.
 * It is used over again.
 */
public final class SampledWords {
  /** The kernel's chain starts with an instruction, which this cannot be. */
  private static final long OF_STOP = Long.MIN_VALUE;

  private ByteBuffer bytes = ByteBuffer.allocate(0);
  private int at;
  private int length;

  /** Asks the runtimes of a thread that holds still. */
  public static long[] take(List<LanguageRuntime> runtimes, int tid, UnwindCursor thread) {
    LongArrayList words = new LongArrayList(64);
    words.add(OF_STOP);
    for (LanguageRuntime runtime : runtimes) {
      words.add(0);
      int start = words.size();
      try {
        runtime.atStop(tid, thread, words);
      } catch (Malformed _) {
        words.resize(start);
      }
      words.set(start - 1, words.size() - start);
    }
    return words.toArray();
  }

  public void set(ByteBuffer record, int position, int words) {
    bytes = record;
    at = position;
    length = words;
  }

  boolean isOfStop() {
    return length > 0 && get(0) == OF_STOP;
  }

  /** Becomes the part of a stop's words that is by the runtime with this index, or else empty. */
  void setToPart(SampledWords whole, int runtime) {
    int start = 1;
    for (int i = 0; whole.isOfStop() && i < runtime && start < whole.length; i++) {
      start += 1 + (int) whole.get(start);
    }
    boolean isThere = whole.isOfStop() && start < whole.length;
    set(whole.bytes, whole.at + Long.BYTES * (start + 1), isThere ? (int) whole.get(start) : 0);
  }

  public SampledWords narrowTo(int from, int words) {
    set(bytes, at + Long.BYTES * from, words);
    return this;
  }

  public int length() {
    return length;
  }

  public long get(int index) {
    return bytes.getLong(at + Long.BYTES * index);
  }
}
