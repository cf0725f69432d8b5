package dev.unspool.profile;

/** What a thread is doing, as far as a recording can tell. */
public enum ThreadState {
  RUNNING("running"),
  /** It waits for a CPU: it was preempted, or has been woken. */
  RUNNABLE("runnable"),
  /** It waits for something else. Where wake-ups were not recorded, this lasts until it runs. */
  BLOCKED("blocked"),
  /** It is runnable or blocked, and the recording cannot tell which. */
  NOT_RUNNING("not running"),
  /** The recording does not even tell whether it runs. */
  UNKNOWN("unknown");

  private final String label;

  ThreadState(String label) {
    this.label = label;
  }

  public String label() {
    return label;
  }
}
