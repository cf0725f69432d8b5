package dev.unspool.record.step;

import dev.unspool.linux.Proc;
import dev.unspool.linux.Signals;
import dev.unspool.linux.SystemError;
import dev.unspool.linux.Tracee;
import dev.unspool.linux.Tracee.State;
import dev.unspool.record.stop.SignalState;
import dev.unspool.record.stop.StopHandler.Refusal;
import dev.unspool.record.stop.TracedThread;

/**
 * The signal with which a {@link Breakpoint} stops a held thread again. It is never delivered, and
 * every other signal is. One sending of it is a cue.
 */
final class BreakpointSignal implements AutoCloseable {
  /** glibc and musl never let a program block this, and their handlers ignore a stray one. */
  private static final int LIBRARY = 33;

  /** How long the thread may take to get a CPU and reach the breakpoint. */
  private static final long LONGEST_WAIT_NANOS = 1_000_000_000;

  private static final long LONGEST_STEP_NANOS = 5_000_000;
  private static final long LONGEST_VISIT_NANOS = 200_000;

  private final TracedThread thread;
  private final Tracee tracee;
  private final int signal;
  private boolean hasUnblocked;

  /** Unblocks the signal for as long as this is open. */
  BreakpointSignal(TracedThread thread, SignalState signals) throws Refusal {
    this.thread = thread;
    tracee = thread.tracee();
    signal = leastMinded(signals);
    unblock();
  }

  private void unblock() {
    long blocked = tracee.blockedSignals();
    if (SignalState.has(blocked, signal)) {
      tracee.setBlockedSignals(blocked & ~Signals.bit(signal));
      hasUnblocked = true;
    }
  }

  private void restoreMask() {
    if (hasUnblocked && thread.isStopped()) {
      tracee.setBlockedSignals(tracee.blockedSignals() | Signals.bit(signal));
      hasUnblocked = false;
    }
  }

  /** The signal that the thread would mind least, should we die and one of ours reach it. */
  private static int leastMinded(SignalState signals) throws Refusal {
    if (SignalState.has((signals.caught() | signals.ignored()) & ~signals.blocked(), LIBRARY)) {
      return LIBRARY;
    }
    long busy = signals.pending() | signals.shared();
    for (long unfit :
        new long[] {busy | signals.blocked() | signals.caught(), busy | signals.blocked(), busy}) {
      for (int signal : new int[] {SignalState.WINDOW, SignalState.URGENT}) {
        if (!SignalState.has(unfit, signal)) {
          return signal;
        }
      }
    }
    throw new Refusal("the thread keeps SIGURG and SIGWINCH pending");
  }

  int signal() {
    return signal;
  }

  /**
   * Lets the thread run to the next cue. False if it has stopped for another reason, or not in
   * time. One that runs for longer than so many visits to a breakpoint can take is cued wherever it
   * is.
   */
  boolean step(int visits) throws SystemError {
    if (thread.owesStep()) {
      tracee.resumeByStep();
    } else {
      tracee.resume();
    }
    if (!thread.awaitBriefly()) {
      try (Breakpoint watchdog = new Breakpoint(thread.tid(), signal)) {
        watchdog.after(LONGEST_STEP_NANOS + LONGEST_VISIT_NANOS * visits);
        for (long begin = System.nanoTime();
            isWorthWaiting(System.nanoTime() - begin) && !thread.awaitBriefly(); ) {}
      }
    }
    return examineStop();
  }

  /** A thread that has left the foreseen way may have gone to sleep. */
  private boolean isWorthWaiting(long waited) {
    return !thread.isLate()
        && waited < LONGEST_WAIT_NANOS
        && !Proc.text("/proc/" + thread.tid() + "/syscall").contains(" ");
  }

  /** Discards a cue, and tells whether it was one. */
  private boolean examineStop() {
    boolean isCue =
        tracee.state() == State.SIGNALLED
            && tracee.signal() == signal
            && tracee.isSignalFromDescriptor();
    if (isCue || (thread.owesStep() && tracee.isAtTrap())) { // a debugger may have taken the step
      tracee.discardSignal();
    } else {
      thread.mendSystemCall();
    }
    return isCue;
  }

  /**
   * Takes back a cue that is still on its way, once no breakpoint is left, and restores the mask.
   */
  @Override
  public void close() {
    if (tracee.state() == State.RUNNING) {
      long pending =
          SignalState.of(thread.tid()).pending(); // first, since a cue goes from there to a stop
      if (tracee.poll() == State.RUNNING && (hasUnblocked || SignalState.has(pending, signal))) {
        tracee.interrupt();
        thread.awaitStop();
      }
      var _ = examineStop();
    }
    while (thread.isStopped() && tracee.isPendingFromDescriptor(signal)) {
      if (tracee.state() == State.SIGNALLED) {
        restoreMask();
        tracee.interrupt(); // it then stops again before it runs the handler
      } else {
        unblock();
      }
      tracee.resume();
      thread.awaitStop();
      var _ = examineStop();
    }
    restoreMask();
  }
}
