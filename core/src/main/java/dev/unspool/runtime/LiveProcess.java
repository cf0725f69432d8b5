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
    int pid, ProcessMemory memory, LanguageFrames frames, LongSupplier clock) {}
