package dev.unspool.record.step;

import dev.unspool.isa.Stepping;
import dev.unspool.linux.RemoteMemory;
import dev.unspool.linux.SystemError;
import dev.unspool.perfdata.Attr.Field;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** Takes samples, one at a time: catches a thread, follows its branches, and lets it go. */
final class Stepper {
  // The thread is caught after a random time, so that our own delays do not choose the place.
  private static final long LEAST_DELAY_NANOS = 20_000;
  private static final long MOST_DELAY_NANOS = 500_000;

  /** Hears how an attempt goes. */
  interface Listener {
    /** The thread is still held, unless it sleeps in a system call. */
    void sampled(SampleMaker sample, int steps);

    void failed(String reason);
  }

  private final Stepping isa;
  private final Listener listener;
  private final RemoteMemory remote = new RemoteMemory(1 << 16);
  private final SampleMaker maker;
  private boolean hasSample;
  private boolean isFree = true;
  private long heldNanos;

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
    @Nullable Leash leash = null;
    try {
      leash = new Leash(request.tid(), isa, signals);
      long delay = ThreadLocalRandom.current().nextLong(LEAST_DELAY_NANOS, MOST_DELAY_NANOS);
      if (leash.catchAfter(delay)) {
        follow(request, leash);
      }
    } catch (SystemError error) {
      if (error.errno() != SystemError.ESRCH) {
        listener.failed((leash == null ? "ptrace: " : "no breakpoint: ") + error.getMessage());
      }
    } finally {
      isFree = leash == null || leash.release();
    }
    return hasSample;
  }

  private void follow(Request request, Leash leash) throws SystemError {
    if (!leash.readRegisters()) {
      listener.failed("the thread runs 32-bit code");
      return;
    }
    int tid = request.tid();
    Trail.Memory memory = (address, size) -> remote.read(tid, address, size);
    long filter = request.source().event().attr().get(Field.BRANCH_SAMPLE_TYPE);
    Trail trail = new Trail(isa, memory, filter, request.source().depth());
    heldNanos -= System.nanoTime();
    try (Tripwire stop = new Tripwire(tid, leash.cue());
        Tripwire otherStop = new Tripwire(tid, leash.cue())) {
      boolean isOnTrail = true;
      boolean goesOn = true;
      while (goesOn && trail.plan(leash.registers())) {
        if (trail.entersKernel() && !leash.mayEnterKernel()) {
          break;
        } else if (trail.entersKernel()) { // in case it does not come back in time
          maker.make(request, leash.registers(), trail, memory);
          hasSample = true;
        }
        long pc = isa.pc(leash.registers());
        goesOn = step(leash, trail, stop, otherStop);
        boolean isStopped = leash.readRegisters();
        long now = isa.pc(leash.registers());
        // A signal that came while the thread was held stops it before it has moved.
        isOnTrail = isStopped && ((!goesOn && now == pc) || trail.arrive(now));
        goesOn &= isOnTrail;
      }
      if (isOnTrail) {
        maker.make(request, leash.registers(), trail, memory);
        hasSample = true;
      }
      if (hasSample) {
        listener.sampled(maker, trail.steps());
      }
    } catch (SystemError error) {
      hasSample = false;
      throw error;
    } finally {
      heldNanos += System.nanoTime();
      heldNanos += heldNanos / Math.max(1, trail.steps()); // for the first stop, which we miss
    }
  }

  private boolean step(Leash leash, Trail trail, Tripwire stop, Tripwire otherStop)
      throws SystemError {
    stop.at(trail.stop(), isa.breakpointLength());
    if (trail.otherStop() != Trail.NOWHERE) {
      otherStop.at(trail.otherStop(), isa.breakpointLength());
    }
    long begin = System.nanoTime();
    boolean isCued = leash.step();
    heldNanos -= trail.entersKernel() ? System.nanoTime() - begin : 0;
    otherStop.remove();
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
