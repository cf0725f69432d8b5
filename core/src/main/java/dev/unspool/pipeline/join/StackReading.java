package dev.unspool.pipeline.join;

import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A part of a running thread's stack.
 *
 * @param time on the samples' clock, just before anything was read
 * @param until likewise just after
 * @param watched null if no watchpoint was set
 * @param bytes the same object as in the reading before, if nothing has changed
 */
public record StackReading(
    long time, long until, @Nullable Watched watched, long address, ByteBuffer bytes) {
  /** Two readings have equal ones if the thread has not written to this slot between them. */
  public record Watched(long slot, long since) {}
}
