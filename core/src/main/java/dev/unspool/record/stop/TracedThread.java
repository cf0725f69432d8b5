package dev.unspool.record.stop;

import dev.unspool.isa.Architectures;
import dev.unspool.isa.Memory;
import dev.unspool.isa.Stepping;
import dev.unspool.linux.SystemError;
import dev.unspool.linux.Tracee;
import dev.unspool.linux.Tracee.State;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Holds one thread under ptrace, from the stop to its release. Between two samples it has no
 * tracer, so a debugger can attach. The kernel ties it to the calling thread, whose end lets it go
 * too; that is how a recorder that is killed leaves nothing stopped.
 */
public final class TracedThread {
  /** A thread on another CPU stops within this time, and to sleep for it would take longer. */
  private static final long SPIN_NANOS = 40_000;

  private final WatchedThread watched;
  private final int tid;
  private final Tracee tracee;
  private final Tracer tracer;
  private final ByteBuffer registers;
  private final ByteBuffer general;
  private final ByteBuffer floats;

  /** Asks for the stop. */
  TracedThread(WatchedThread watched, Tracer tracer) throws SystemError {
    this.watched = watched;
    tid = watched.tid;
    this.tracer = tracer;
    Stepping isa = Architectures.host().stepping();
    registers =
        ByteBuffer.allocate(isa.registersSize() + isa.floatsSize()).order(ByteOrder.nativeOrder());
    general = registers.slice(0, isa.registersSize());
    floats = registers.slice(isa.registersSize(), isa.floatsSize());
    tracee = Tracee.seize(tid);
    tracee.interrupt();
  }

  public int tid() {
    return tid;
  }

  /** See {@link Stepping#stepsPastBreakpoints}. It lasts from one sample to the next. */
  public boolean owesStep() {
    return watched.owesStep;
  }

  public void setOwesStep(boolean owes) {
    watched.owesStep = owes;
  }

  public Tracee tracee() {
    return tracee;
  }

  /** As they were last read, in ptrace's layout. */
  public ByteBuffer registers() {
    return registers;
  }

  /** The process's memory. A read lasts until the next one. */
  public Memory memory() {
    return (address, size) -> tracer.memory.read(tid, address, size);
  }

  /** Spins briefly for the stop of a thread that is known to be running. */
  void spin() {
    for (long end = System.nanoTime() + SPIN_NANOS;
        tracee.poll() == State.RUNNING && System.nanoTime() - end < 0; ) {
      Thread.onSpinWait();
    }
  }

  /** Waits for a stop, but only for a few milliseconds. False if the thread is still running. */
  public boolean awaitBriefly() {
    return tracee.state() != State.RUNNING || tracer.await(tracee);
  }

  /** Waits for a stop that has been asked for, however long the thread needs to get a CPU. */
  public void awaitStop() {
    while (!awaitBriefly()) {}
  }

  /** Whether the recording is over, so that nothing should be waited for that can be cut short. */
  public boolean isLate() {
    return tracer.isLate();
  }

  public boolean isStopped() {
    return tracee.state() != State.RUNNING && tracee.state() != State.GONE;
  }

  /** False if it has been killed, or runs 32-bit code. */
  public boolean readRegisters() {
    return isStopped() && tracee.readRegisters(general);
  }

  /** Adds the start of the floating-point state to the registers. */
  public boolean readFloats() {
    return tracee.readFloats(floats);
  }

  void writeRegisters() {
    tracee.writeRegisters(general);
  }

  /** Sees to it that a system call goes on as if the thread had not been stopped. */
  public void mendSystemCall() {
    var _ = readRegisters() && InterruptedCall.mend(this);
  }

  /**
   * Lets it go. False if that takes the end of the calling thread: ptrace detaches only at a stop,
   * and the parent of a thread that has died hears of it only once we are gone.
   */
  boolean release() {
    return tracee.detach();
  }
}
