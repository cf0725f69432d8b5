package dev.unspool.record.account;

/** How much of one event the recorded threads have had, in the unit of its periods. */
public interface ThreadCounts {
  long UNKNOWN = -1;

  /** The last count of a thread whose exit was recorded at this time, or {@link #UNKNOWN}. */
  long atExit(int tid, long time);

  /** The sum for all threads, living and dead. */
  long total();

  /** What a living thread has had, or {@link #UNKNOWN}. */
  long soFar(int tid);

  /** Asks for a higher rate, since many threads end before their first sample. */
  default void hasten() {}
}
