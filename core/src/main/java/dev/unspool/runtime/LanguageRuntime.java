package dev.unspool.runtime;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.process.Mapping;
import dev.unspool.stack.End;
import dev.unspool.unwind.UnwindCursor;
import org.jspecify.annotations.Nullable;

/**
 * What one language's runtime adds to the stacks of one live process. The workers share it. All
 * that it reads from the process is untrusted, and is newer than the sample: a frame is shown only
 * if the sample bears it out.
 */
public interface LanguageRuntime extends AutoCloseable {
  /** Whether it is {@link #walk} and not the unwinder that finds the caller of this frame. */
  default boolean owns(MixedWalk walk, Mapping mapping, long pc, long sp, boolean isReturn) {
    return false;
  }

  /**
   * Adds the frame at the walk's cursor, which it owns, and any number of callers.
   *
   * @return null if it has moved the cursor to a further caller
   */
  default @Nullable End walk(MixedWalk walk) {
    return End.NO_TABLE;
  }

  /**
   * Reads what only a thread that holds still can tell, and adds it to {@code out}. The walk of
   * that sample gets it back as its {@link MixedWalk#wordsOf sampled words}. The program waits
   * meanwhile.
   */
  default void atStop(int tid, UnwindCursor thread, LongArrayList out) {}

  /** Sees each finished stack, to which it may add frames. Gives the reason why that ends. */
  default End complete(MixedWalk walk, End end) {
    return end;
  }

  /** What to store for an address that no walk has found: a language frame, or the same address. */
  default long frameFor(long address, long time) {
    return address;
  }

  /** Says that the process writes a jitdump, which describes its generated code by address. */
  default void keepAddresses() {}

  /**
   * That of a child, which has a copy of the memory. Null if the runtime does not survive a fork.
   */
  default @Nullable LanguageRuntime forked(LiveProcess child) {
    return null;
  }

  @Override
  default void close() {}
}
