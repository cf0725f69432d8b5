package dev.unspool.record;

import dev.unspool.record.capture.Capture;
import dev.unspool.record.capture.Target;
import dev.unspool.record.event.Sampling;
import dev.unspool.record.store.Storage;

/**
 * All that decides a recording.
 *
 * @param inherits follow the threads and processes that the target starts
 * @param ringSize bytes for each CPU, a power of two; or 0 to suit the events
 * @param joins complete the stacks that outrun their dumps
 * @param namesJvmCode store a JVM's compiled code as methods and lines, not as addresses
 */
public record Settings(
    Sampling sampling,
    Target target,
    boolean inherits,
    Stopping stopping,
    Capture.Schedule schedule,
    int ringSize,
    boolean joins,
    boolean namesJvmCode,
    Storage storage) {}
