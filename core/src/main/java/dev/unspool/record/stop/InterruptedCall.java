package dev.unspool.record.stop;

import dev.unspool.isa.Architectures;
import dev.unspool.isa.SystemCalls;
import dev.unspool.isa.SystemCalls.Call;
import dev.unspool.linux.SystemError;
import dev.unspool.linux.Tracee;
import dev.unspool.linux.Tracee.State;
import java.nio.ByteBuffer;
import java.util.OptionalLong;

/**
 * Undoes what a stop does to a system call. The kernel asks a thread to stop as it announces a
 * signal, so a call that was about to sleep returns. Most restart by themselves, with the time that
 * they have left. The others fail with EINTR, and are restarted here; or they have moved part of
 * their data, and are made to move the rest before the program sees a result.
 */
final class InterruptedCall {
  private static final SystemCalls ABI = Architectures.host().systemCalls();
  private static final long EINTR = -SystemError.EINTR;

  /** The kernel's own codes for a call that it will restart. */
  private static final long FIRST_RESTART = -516;

  private static final long LAST_RESTART = -512;

  private final TracedThread thread;
  private final Tracee tracee;
  private final int number;
  private final long[] arguments;

  private InterruptedCall(TracedThread thread, int number) {
    this.thread = thread;
    this.tracee = thread.tracee();
    this.number = number;
    arguments = ABI.arguments(thread.registers());
  }

  /** False if the thread, whose registers have been read, was in no call. */
  static boolean mend(TracedThread thread) {
    int number = ABI.returningFrom(thread.registers(), thread.memory());
    if (number != SystemCalls.NONE) {
      new InterruptedCall(thread, number).mend();
    }
    return number != SystemCalls.NONE;
  }

  private void mend() {
    long result = ABI.result(thread.registers());
    // An interrupted close has closed the descriptor all the same.
    if (result == EINTR && number != ABI.number(Call.CLOSE)) {
      restart();
    } else if (result > 0
        && PartialTransfer.isShort(number, arguments, result, thread.memory())
        && isOurDoing()
        && findFirstArgument()
        && PartialTransfer.isToldToFinish(thread.tid(), number, arguments)) {
      finish(result);
    }
  }

  private void restart() {
    if (tracee.state() == State.SUSPENDED) {
      return; // job control interrupts these calls anyway
    } else if (ABI.restartUnlessHandled(thread.registers())) {
      thread.writeRegisters();
    } else if (isOurDoing() && findFirstArgument()) {
      // This ends the passing mask of a call such as epoll_pwait, so that no handler runs before
      // it.
      tracee.setBlockedSignals(tracee.blockedSignals());
      ABI.repeat(thread.registers(), number, arguments);
      thread.writeRegisters();
    }
  }

  /** Whether no signal is at hand that would have ended the call of a thread without a tracer. */
  private boolean isOurDoing() {
    SignalState signals = SignalState.of(thread.tid());
    return tracee.state() != State.SUSPENDED
        && !signals.isInterrupting()
        && (tracee.state() != State.SIGNALLED || signals.ignores(tracee.signal()));
  }

  private boolean findFirstArgument() {
    if (!ABI.overwritesFirstArgument()) {
      return true;
    }
    // After a handler it would be that of sigreturn. One for faults suggests a stack for handlers.
    if (SignalState.has(SignalState.of(thread.tid()).caught(), SignalState.SEGMENTATION_FAULT)
        || ABI.followsHandler(thread.registers(), thread.memory())) {
      return false;
    }
    OptionalLong first = tracee.firstArgument();
    arguments[0] = first.orElse(0);
    return first.isPresent();
  }

  private void finish(long moved) {
    ByteBuffer registers = thread.registers();
    byte[] saved = new byte[registers.capacity()];
    registers.get(0, saved);
    long total = moved;
    for (long more = 0; more >= 0; total += Math.max(0, more)) {
      PartialTransfer rest = PartialTransfer.after(total, number, arguments, thread.memory());
      if (rest == null) {
        break;
      }
      ABI.repeat(registers.put(0, saved), rest.number(), rest.arguments());
      thread.writeRegisters();
      more = run();
      if (more > 0 && (thread.isLate() || !isOurDoing())) {
        total += more;
        break;
      }
    }
    ABI.setResult(registers.put(0, saved), total);
    thread.writeRegisters();
  }

  /**
   * Lets the thread make the call that it stands before. Gives the bytes that it moved, which is 0
   * if only an ignored signal was in the way, or -1 if it can go no further.
   */
  private long run() {
    for (int stops = 0; stops < 2; stops++) {
      tracee.resumeToSystemCall();
      for (boolean isAsked = false; !thread.awaitBriefly(); ) {
        if (thread.isLate() && !isAsked) {
          tracee.interrupt();
          isAsked = true;
        }
      }
      if (tracee.state() != State.AT_SYSTEM_CALL) {
        return thread.isStopped() && !thread.isLate() && isOurDoing() ? 0 : -1;
      }
    }
    long result = thread.readRegisters() ? ABI.result(thread.registers()) : -1;
    boolean wasInterrupted = result == EINTR || (result >= FIRST_RESTART && result <= LAST_RESTART);
    return result > 0 ? result : wasInterrupted && !thread.isLate() && isOurDoing() ? 0 : -1;
  }
}
