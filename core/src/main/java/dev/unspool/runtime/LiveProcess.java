package dev.unspool.runtime;

import dev.unspool.stack.LanguageFrames;
import java.util.function.LongSupplier;

/**
 * A process that is being recorded, as its runtimes see it.
 *
 * @param frames numbers the language frames of the whole recording
 * @param clock that of the samples
 */
public record LiveProcess(
    int pid, ProcessMemory memory, LanguageFrames frames, LongSupplier clock, Stops stops) {
  /** Chooses how the process is sampled. Any thread may call these, as often as it likes. */
  public interface Stops {
    /** By stopping its threads, if that can be had. */
    void request();

    /** As any other, for good. */
    void release();
  }
}
