package dev.unspool.record.step;

import dev.unspool.isa.Memory;
import dev.unspool.isa.Stepping;
import dev.unspool.linux.Proc;
import dev.unspool.linux.RemoteMemory;
import dev.unspool.linux.SystemError;
import dev.unspool.perfdata.Attr.Field;
import java.nio.ByteBuffer;
import java.util.concurrent.ThreadLocalRandom;

/** Takes samples, one at a time: catches a thread, follows its branches, and lets it go. */
final class Stepper {
  // The thread is caught after a random time, so that our own delays do not choose the place.
  private static final long LEAST_DELAY_NANOS = 20_000;
  private static final long MOST_DELAY_NANOS = 500_000;

  /** Hears how an attempt goes. */
  interface Listener {
    /** The thread is still held, unless it sleeps in a system call. */
    void sampled(SampleRequest request, SampleMaker sample, BranchTrace trace);

    void failed(String reason);
  }

  private final Stepping isa;
  private final Listener listener;
  private final RemoteMemory remote = new RemoteMemory(1 << 16);
  private final SampleMaker maker;
  private boolean hasSample;
  private boolean isFree = true;
  private long heldNanos;
  private long quickestStep;

  Stepper(Stepping isa, Listener listener) {
    this.isa = isa;
    this.listener = listener;
    maker = new SampleMaker(isa);
  }

  /** False if the attempt gave no sample. */
  boolean take(SampleRequest request) {
    hasSample = false;
    heldNanos = 0;
    SignalState signals = SignalState.of(request.tid());
    if (signals.leastMinded() == 0) {
      listener.failed("the thread keeps SIGURG and SIGWINCH pending");
      return false;
    }
    TracedThread traced = null;
    try {
      traced = new TracedThread(request.tid(), isa, signals);
      long delay = ThreadLocalRandom.current().nextLong(LEAST_DELAY_NANOS, MOST_DELAY_NANOS);
      if (traced.catchAfter(delay)) {
        follow(request, traced);
      }
    } catch (SystemError error) {
      if (error.errno() != SystemError.ESRCH && (traced != null || !isPassing(request.tid()))) {
        listener.failed((traced == null ? "ptrace: " : "no breakpoint: ") + error.getMessage());
      }
    } finally {
      isFree = traced == null || traced.release();
    }
    return hasSample;
  }

  /** ptrace refuses also a thread that is ending, or that an ending stepper has yet to let go. */
  private static boolean isPassing(int tid) {
    String status = Proc.status(tid);
    return Proc.field(status, "VmSize").isEmpty()
        || !Proc.text("/proc/self/task/" + Proc.field(status, "TracerPid") + "/comm").isEmpty();
  }

  private void follow(SampleRequest request, TracedThread traced) throws SystemError {
    if (!traced.readRegisters()) {
      if (!traced.wasKilled()) {
        listener.failed("the thread runs 32-bit code");
      }
      return;
    }
    Memory memory = (address, size) -> remote.read(request.tid(), address, size);
    long filter = request.source().event().attr().get(Field.BRANCH_SAMPLE_TYPE);
    BranchTrace trace = new BranchTrace(isa, memory, filter, request.source().depth());
    Runnable sampling = () -> maker.make(request, traced.registers(), trace, memory);
    long begin = System.nanoTime();
    try (Breakpoint stop = new Breakpoint(request.tid(), traced.cue());
        Breakpoint otherStop = new Breakpoint(request.tid(), traced.cue())) {
      if (walk(traced, trace, stop, otherStop, sampling)) {
        listener.sampled(request, maker, trace);
        hasSample = true;
      }
    } finally {
      heldNanos += System.nanoTime() - begin + quickestStep; // the first stop costs one more
    }
  }

  /** Runs {@code sampling} at the end of the trace. False if the thread was lost on the way. */
  private boolean walk(
      TracedThread traced,
      BranchTrace trace,
      Breakpoint stop,
      Breakpoint otherStop,
      Runnable sampling)
      throws SystemError {
    ByteBuffer registers = traced.registers();
    while (trace.plan(registers) && (!trace.entersKernel() || traced.mayEnterKernel())) {
      if (trace.entersKernel()) { // in case it does not come back in time
        sampling.run();
      }
      long pc = isa.pc(registers);
      boolean isCued = step(traced, trace, stop, otherStop);
      boolean isStopped = traced.readRegisters();
      if (!isCued && trace.entersKernel()) {
        return true;
      } else if (!isStopped) {
        return false;
      } else if (!isCued) {
        // A signal that came while the thread was held has stopped it before it could move.
        if (isa.pc(registers) != pc || trace.steps() == 0) {
          return false;
        }
        break;
      } else if (!trace.arrive(registers) && !trace.retrace()) {
        return false;
      }
    }
    sampling.run();
    return true;
  }

  private boolean step(
      TracedThread traced, BranchTrace trace, Breakpoint stop, Breakpoint otherStop)
      throws SystemError {
    stop.at(trace.stop(), isa.breakpointLength(), trace.visits());
    if (trace.otherStop() != BranchTrace.NOWHERE) {
      otherStop.at(trace.otherStop(), isa.breakpointLength(), 1);
    }
    long begin = System.nanoTime();
    boolean isCued = traced.step(trace.visits());
    long nanos = System.nanoTime() - begin;
    otherStop.remove();
    if (isCued) {
      quickestStep = quickestStep == 0 ? nanos : Math.min(quickestStep, nanos);
    }
    if (trace.entersKernel() || !isCued) { // then the time has gone into work of its own
      heldNanos -= nanos - quickestStep;
    }
    return isCued;
  }

  /** How long the last attempt kept its thread from its work. */
  long heldNanos() {
    return heldNanos;
  }

  /** False if the calling thread must end, which is the only way to let its last tracee go. */
  boolean isFree() {
    return isFree;
  }
}
