package dev.unspool.record.stop;

import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.SyntheticSample;
import java.nio.ByteBuffer;

/**
 * A thread that was on a CPU at a random moment, and is held.
 *
 * @param period the nanoseconds of its running since its last sample
 * @param isInSystemCall it was in the kernel, and stands where it will return to
 */
public record Stop(
    int pid,
    TracedThread thread,
    long period,
    boolean isInSystemCall,
    SignalState signals,
    Maker maker) {
  /** Lays out samples of this thread. */
  public interface Maker {
    SyntheticSample make(Event event, ByteBuffer registers);
  }

  /**
   * The sample that an event would have of the thread where it stands now, with its whole stack.
   */
  public SyntheticSample sample(Event event) {
    return maker.make(event, thread.registers());
  }
}
