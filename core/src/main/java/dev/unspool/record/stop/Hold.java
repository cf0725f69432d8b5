package dev.unspool.record.stop;

import dev.unspool.linux.Proc;
import dev.unspool.linux.ProcessStat;
import dev.unspool.linux.SystemError;
import dev.unspool.linux.Tracee.State;
import org.jspecify.annotations.Nullable;

/**
 * One attempt at a sample: from the decision to stop a thread to its release, with what that cost.
 */
final class Hold {
  /** What the thread itself spends on going to sleep and waking, which no clock of ours sees. */
  private static final long SWITCHING_NANOS = 15_000;

  // A sample stands for no more of the time before its stop than so many intervals, or than this.
  private static final int LONGEST_INTERVALS = 16;
  private static final long LONGEST_PERIOD_NANOS = 50_000_000;

  private static final boolean KEEPS_PRIVILEGES = PtraceAccess.isCapable();

  private final WatchedThread thread;
  private final Tracer tracer;
  private final StopHandler handler;
  private final long interval;

  /** Why there is no sample, if the user should hear of it. */
  @Nullable String failure;

  boolean hasStopped;
  boolean hasSample;

  /** False if the tracer must end to let the thread go. */
  boolean isFree = true;

  /** The running that the thread has missed. */
  long missedNanos;

  /** The part of it in which the thread ran for us. */
  long forcedNanos;

  /** {@code interval} is a thread's mean running between two samples. */
  Hold(WatchedThread thread, Tracer tracer, StopHandler handler, long interval) {
    this.thread = thread;
    this.tracer = tracer;
    this.handler = handler;
    this.interval = interval;
  }

  /**
   * @param isDisplaced the thread waits for the CPU that we have taken from it
   * @param isStale time has passed since it was seen on a CPU
   */
  void attempt(boolean isDisplaced, boolean isStale) {
    if (!mayBeStopped()) {
      return;
    }
    try (ChildGuard guard = new ChildGuard(thread)) {
      boolean needsLook = guard.isOn() || (isStale && !isDisplaced);
      if (guard.isSafe() && (!needsLook || isStillRunning(isDisplaced))) {
        hold(new TracedThread(thread, tracer), guard);
        missedNanos += guard.setUpNanos();
      }
    } catch (SystemError error) {
      // ptrace refuses also a thread that is ending, or that another thread of ours has.
      String status = Proc.status(thread.tid);
      boolean isPassing =
          Proc.field(status, "VmSize").isEmpty()
              || PtraceAccess.isOurs(Proc.field(status, "TracerPid"));
      failure =
          error.errno() == SystemError.ESRCH || isPassing ? null : "ptrace: " + error.getMessage();
    }
  }

  private boolean mayBeStopped() {
    ThreadStatus status = thread.status();
    if (thread.process.is32Bit()) {
      failure = "the thread runs 32-bit code";
    } else if (status.tracer() != 0) {
      failure =
          PtraceAccess.isOurs(Integer.toString(status.tracer()))
              ? null
              : "a debugger has the thread";
    } else if (!thread.process.isSettled && couldLosePrivileges(status)) {
      ProcessStat stat = ProcessStat.of(thread.process.pid);
      thread.process.isSettled = stat != null && !ChildGuard.isAboutToExec(stat);
      return thread.process.isSettled;
    } else {
      return true;
    }
    return false;
  }

  /** Whether a set-user-ID program would go without its rights, were it to start while traced. */
  static boolean couldLosePrivileges(ThreadStatus status) {
    return status.mayGainPrivileges() && !KEEPS_PRIVILEGES;
  }

  private boolean isStillRunning(boolean isDisplaced) {
    var _ = thread.update(true);
    ThreadStatus status = thread.readStatus();
    return status != null && (thread.isOnCpu() || (isDisplaced && status.isRunnable()));
  }

  private void hold(TracedThread traced, ChildGuard guard) {
    hasStopped = true;
    // One that has arrived more often than this has slept meanwhile, and is no fair sample.
    long fairArrivals = thread.times().arrivals() + (thread.isOnCpu() ? 0 : 1);
    thread.unsampled =
        Math.min(thread.unsampled, Math.max(LONGEST_PERIOD_NANOS, LONGEST_INTERVALS * interval));
    long begin = System.nanoTime();
    double share = thread.share();

    try {
      if (thread.isOnCpu()) {
        traced.spin();
      }
      if (!traced.isStopped()) {
        traced.awaitStop();
        begin = System.nanoTime();
      }
      var _ = thread.update(true);
      boolean isFair =
          thread.times().arrivals() <= fairArrivals && traced.tracee().state() != State.SUSPENDED;
      boolean hasRegisters = traced.readRegisters();
      long mending = System.nanoTime();
      boolean isInCall = hasRegisters && InterruptedCall.mend(traced);
      if (isInCall) { // it may have gone on with work of its own
        var _ = thread.update(true);
        begin += System.nanoTime() - mending;
      }
      SchedulerTimes atStop = thread.times();
      if (hasRegisters && isFair && traced.isStopped() && guard.isComplete()) {
        sample(traced, isInCall);
      }
      if (traced.tracee().wasResumed()) {
        var _ = thread.update(false);
      }
      // Before the release, at which it may take our CPU.
      charge(System.nanoTime() - begin, atStop, share);
    } finally {
      isFree = traced.release();
      tracer.rest();
    }
  }

  private void charge(long heldNanos, SchedulerTimes atStop, double share) {
    long ran = thread.times().running() - atStop.running();
    long queued = thread.times().queueing() - atStop.queueing();
    forcedNanos = SWITCHING_NANOS + ran;
    missedNanos = forcedNanos + (long) (share * (double) Math.max(0, heldNanos - ran - queued));
  }

  /**
   * A sample stands for its thread's running since the last one. That leaves out what follows a
   * thread's last sample, on average one interval, and most of the time of threads that are shorter
   * than that. Added to the first sample, it gives each moment of any thread the same expected
   * weight.
   */
  private void sample(TracedThread traced, boolean isInCall) {
    long period = thread.unsampled + (thread.hasSample ? 0 : interval);
    Stop.Maker maker =
        (event, registers) -> SampleMaker.make(event, thread, registers, traced.memory());
    try {
      hasSample =
          handler.take(
              new Stop(
                  thread.process.pid, traced, period, isInCall, thread.status().signals(), maker));
    } catch (StopHandler.Refusal refusal) {
      failure = refusal.getMessage();
    }
    thread.unsampled = hasSample ? 0 : thread.unsampled;
    thread.hasSample |= hasSample;
  }
}
