package dev.unspool.record.stop;

/** Makes a sample of a thread while it is held. Several threads of ours may call it at once. */
public interface StopHandler {
  /**
   * False if the thread's time should wait for its next sample.
   *
   * @throws Refusal if the user should hear why there is none
   */
  boolean take(Stop stop) throws Refusal;

  /** What is added to the stacks of the process's waits. */
  default StackSampler.Hook hook() {
    return StackSampler.Hook.NONE;
  }

  /** A cause for which a thread cannot be sampled. */
  final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    public Refusal(String reason) {
      super(reason, null, false, false);
    }
  }
}
