package dev.unspool.record.step;

import dev.unspool.isa.Stepping;
import dev.unspool.linux.Proc;
import dev.unspool.linux.Signals;
import dev.unspool.linux.SystemError;
import dev.unspool.linux.Tracee;
import dev.unspool.linux.Tracee.State;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Holds one thread for one sample, and keeps that from its program. A {@link Breakpoint} stops the
 * thread with a signal, the cue, which is never delivered. Every other signal is.
 */
final class TracedThread {
  /** How long a thread may sleep before it is let go. */
  private static final long PATIENCE_NANOS = 50_000_000;

  /** How long it may take to get a CPU and reach the breakpoint. */
  private static final long LONGEST_WAIT_NANOS = 500_000_000;

  private static final long LONGEST_STEP_NANOS = 5_000_000;
  private static final long LONGEST_VISIT_NANOS = 200_000;

  private final int tid;
  private final Stepping isa;
  private final Tracee tracee;
  private final ByteBuffer registers;
  private final ByteBuffer general;
  private final ByteBuffer floats;
  private final int cue;
  private final int firstCue;
  private boolean hasUnblockedCue;

  /** {@code signals} has a {@link SignalState#leastMinded}. */
  TracedThread(int tid, Stepping isa, SignalState signals) throws SystemError {
    this.tid = tid;
    this.isa = isa;
    registers =
        ByteBuffer.allocate(isa.registersSize() + isa.floatsSize()).order(ByteOrder.nativeOrder());
    general = registers.slice(0, isa.registersSize());
    floats = registers.slice(isa.registersSize(), isa.floatsSize());
    cue = signals.leastMinded();
    // A mask can be changed only at a stop, and until then only SIGSTOP gets through.
    firstCue = SignalState.has(signals.blocked(), cue) ? SignalState.STOP : cue;
    tracee = Tracee.seize(tid);
  }

  int cue() {
    return cue;
  }

  /** As they were at the last stop. */
  ByteBuffer registers() {
    return registers;
  }

  /** Stops the thread after so many nanoseconds of its running. False if that came to nothing. */
  boolean catchAfter(long nanos) throws SystemError {
    try (Breakpoint timer = new Breakpoint(tid, firstCue)) {
      timer.after(nanos);
      while (!awaitCue()) {
        if (tracee.state() != State.SIGNALLED
            || !SignalState.has(SignalState.of(tid).caught(), tracee.signal())) {
          return false;
        }
        tracee.resume(); // a handler is code like any other
      }
    }
    unblockCue();
    return true;
  }

  /** Whether the registers were read at the last stop. They are not in a 32-bit thread. */
  boolean readRegisters() {
    return isStopped() && tracee.readRegisters(general) && tracee.readFloats(floats);
  }

  /** That can happen at a stop too, as when another of its threads exits the process. */
  boolean wasKilled() {
    return tracee.wasKilled();
  }

  /** Whether its signal mask is its own, so that the kernel may act on it. */
  boolean mayEnterKernel() {
    return !hasUnblockedCue;
  }

  /**
   * Lets it run to the next cue. False if it has stopped for another reason, or not in time. One
   * that runs for longer than so many visits to a breakpoint can take is cued wherever it is.
   */
  boolean step(int visits) throws SystemError {
    tracee.resume();
    if (tracee.await() != State.RUNNING) {
      return examineStop();
    }
    try (Breakpoint watchdog = new Breakpoint(tid, cue)) {
      watchdog.after(LONGEST_STEP_NANOS + LONGEST_VISIT_NANOS * visits);
      return awaitCue();
    }
  }

  private boolean awaitCue() {
    long begin = System.nanoTime();
    while (tracee.await() == State.RUNNING) {
      if (!isWorthWaiting(System.nanoTime() - begin)) {
        return false;
      }
    }
    return examineStop();
  }

  private boolean isWorthWaiting(long waited) {
    if (Thread.currentThread().isInterrupted() || waited > LONGEST_WAIT_NANOS) {
      return false;
    }
    // "running", or the number of the call that it sleeps in.
    String call = Proc.text("/proc/" + tid + "/syscall");
    int end = call.indexOf(' ');
    return end < 0
        || (waited < PATIENCE_NANOS && !isa.mayEndShort(Integer.parseInt(call, 0, end, 10)));
  }

  /** Discards a cue, and tells whether it was one. */
  private boolean examineStop() {
    boolean isSignalled = tracee.state() == State.SIGNALLED;
    boolean isCue =
        isSignalled
            && (tracee.signal() == cue || tracee.signal() == firstCue)
            && tracee.isSignalFromDescriptor();
    if (isCue) {
      tracee.discardSignal();
    } else if (tracee.state() == State.TRAPPED
        || (isSignalled && SignalState.of(tid).ignores(tracee.signal()))) {
      // Neither would have woken a thread that is not traced.
      if (tracee.readRegisters(general) && isa.undoInterruption(registers)) {
        tracee.writeRegisters(general);
      }
    }
    return isCue;
  }

  /**
   * Lets the thread go, once no breakpoint is left. False if that takes the end of the calling
   * thread: ptrace detaches only at a stop, and to force one would disturb a system call.
   */
  boolean release() {
    if (tracee.state() == State.RUNNING) {
      long pending = SignalState.of(tid).pending(); // first, since a cue goes from there to a stop
      if (tracee.poll() != State.RUNNING) {
        examineStop();
      } else if (hasUnblockedCue || (pending & (Signals.bit(cue) | Signals.bit(firstCue))) != 0) {
        tracee.interrupt();
        awaitStop();
      }
    }
    while (isStopped()
        && (tracee.isPendingFromDescriptor(cue) || tracee.isPendingFromDescriptor(firstCue))) {
      if (tracee.state() == State.SIGNALLED) {
        restoreMask();
        tracee.interrupt(); // it then stops again before it runs the handler
      } else {
        unblockCue();
      }
      tracee.resume();
      awaitStop();
    }
    restoreMask();
    return tracee.detach();
  }

  private void awaitStop() {
    while (tracee.await() == State.RUNNING) {}
    examineStop();
  }

  private boolean isStopped() {
    return tracee.state() != State.RUNNING && tracee.state() != State.GONE;
  }

  private void unblockCue() {
    long blocked = tracee.blockedSignals();
    if (SignalState.has(blocked, cue)) {
      tracee.setBlockedSignals(blocked & ~Signals.bit(cue));
      hasUnblockedCue = true;
    }
  }

  private void restoreMask() {
    if (hasUnblockedCue) {
      tracee.setBlockedSignals(tracee.blockedSignals() | Signals.bit(cue));
      hasUnblockedCue = false;
    }
  }
}
