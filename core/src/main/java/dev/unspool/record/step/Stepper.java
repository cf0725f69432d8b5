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
    void sampled(Request request, SampleMaker sample, Trail trail);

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
  boolean take(Request request) {
    hasSample = false;
    heldNanos = 0;
    SignalState signals = SignalState.of(request.tid());
    if (signals.leastMinded() == 0) {
      listener.failed("the thread keeps SIGURG and SIGWINCH pending");
      return false;
    }
    Leash leash = null;
    try {
      leash = new Leash(request.tid(), isa, signals);
      long delay = ThreadLocalRandom.current().nextLong(LEAST_DELAY_NANOS, MOST_DELAY_NANOS);
      if (leash.catchAfter(delay)) {
        follow(request, leash);
      }
    } catch (SystemError error) {
      if (error.errno() != SystemError.ESRCH && (leash != null || !isPassing(request.tid()))) {
        listener.failed((leash == null ? "ptrace: " : "no breakpoint: ") + error.getMessage());
      }
    } finally {
      isFree = leash == null || leash.release();
    }
    return hasSample;
  }

  /** ptrace refuses also a thread that is ending, or that an ending stepper has yet to let go. */
  private static boolean isPassing(int tid) {
    String status = Proc.status(tid);
    return Proc.field(status, "VmSize").isEmpty()
        || !Proc.text("/proc/self/task/" + Proc.field(status, "TracerPid") + "/comm").isEmpty();
  }

  private void follow(Request request, Leash leash) throws SystemError {
    if (!leash.readRegisters()) {
      if (!leash.wasKilled()) {
        listener.failed("the thread runs 32-bit code");
      }
      return;
    }
    Memory memory = (address, size) -> remote.read(request.tid(), address, size);
    long filter = request.source().event().attr().get(Field.BRANCH_SAMPLE_TYPE);
    Trail trail = new Trail(isa, memory, filter, request.source().depth());
    Runnable sampling = () -> maker.make(request, leash.registers(), trail, memory);
    long begin = System.nanoTime();
    try (Tripwire stop = new Tripwire(request.tid(), leash.cue());
        Tripwire otherStop = new Tripwire(request.tid(), leash.cue())) {
      if (walk(leash, trail, stop, otherStop, sampling)) {
        listener.sampled(request, maker, trail);
        hasSample = true;
      }
    } finally {
      heldNanos += System.nanoTime() - begin + quickestStep; // the first stop costs one more
    }
  }

  /** Runs {@code sampling} at the end of the trail. False if the thread was lost on the way. */
  private boolean walk(
      Leash leash, Trail trail, Tripwire stop, Tripwire otherStop, Runnable sampling)
      throws SystemError {
    ByteBuffer registers = leash.registers();
    while (trail.plan(registers) && (!trail.entersKernel() || leash.mayEnterKernel())) {
      if (trail.entersKernel()) { // in case it does not come back in time
        sampling.run();
      }
      long pc = isa.pc(registers);
      boolean isCued = step(leash, trail, stop, otherStop);
      boolean isStopped = leash.readRegisters();
      if (!isCued && trail.entersKernel()) {
        return true;
      } else if (!isStopped) {
        return false;
      } else if (!isCued) {
        // A signal that came while the thread was held has stopped it before it could move.
        if (isa.pc(registers) != pc || trail.steps() == 0) {
          return false;
        }
        break;
      } else if (!trail.arrive(registers) && !trail.retrace()) {
        return false;
      }
    }
    sampling.run();
    return true;
  }

  private boolean step(Leash leash, Trail trail, Tripwire stop, Tripwire otherStop)
      throws SystemError {
    stop.at(trail.stop(), isa.breakpointLength(), trail.visits());
    if (trail.otherStop() != Trail.NOWHERE) {
      otherStop.at(trail.otherStop(), isa.breakpointLength(), 1);
    }
    long begin = System.nanoTime();
    boolean isCued = leash.step(trail.visits());
    long nanos = System.nanoTime() - begin;
    otherStop.remove();
    if (isCued) {
      quickestStep = quickestStep == 0 ? nanos : Math.min(quickestStep, nanos);
    }
    if (trail.entersKernel() || !isCued) { // then the time has gone into work of its own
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
