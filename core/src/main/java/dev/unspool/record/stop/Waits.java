package dev.unspool.record.stop;

import dev.unspool.isa.Architectures;
import dev.unspool.linux.RemoteMemory;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.SyntheticSample;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Takes the stacks of blocked threads, without stopping them. The kernel tells only their stack
 * pointer and program counter, and a stack counts only if its thread has slept through the reading.
 */
public final class Waits {
  /** What else tells of waits. */
  public enum Beside {
    /** Nothing: a wait lasts from the first look that finds it to the first that does not. */
    NOTHING,
    /** The kernel tells when threads leave and get a CPU, but this user may not sample that. */
    SWITCHES,
    /** It samples that too, so only the waits that began while sampling was off are missing. */
    SAMPLES
  }

  private final Event event;
  private final Beside beside;
  private final Outbox outbox;
  private final RemoteMemory reader = new RemoteMemory(Tracer.READ_SIZE);

  public Waits(Event event, Beside beside, Outbox outbox) {
    this.event = event;
    this.beside = beside;
    this.outbox = outbox;
  }

  /** Whether one look will do each time that sampling is switched on. */
  public boolean needsOneLook() {
    return beside == Beside.SAMPLES;
  }

  /** For a thread whose times and status have just been read. */
  void look(WatchedThread thread, @Nullable StopHandler handler) {
    if (thread.waitingAt != thread.times().arrivals()) {
      end(thread);
    }
    if (!thread.isWaitRead && thread.status().isAsleep()) {
      begin(thread, handler == null ? StackSampler.Hook.NONE : handler.hook());
    }
  }

  private void begin(WatchedThread thread, StackSampler.Hook hook) {
    thread.waitingAt = thread.times().arrivals();
    thread.isWaitRead = true;
    if (beside == Beside.NOTHING) {
      outbox.addSwitch(thread, event, true);
    }
    long time = outbox.now();
    BlockedCall call = thread.process.is32Bit() ? null : BlockedCall.of(thread.tid);
    if (call != null) {
      ByteBuffer registers = Architectures.host().stepping().registersAt(call.pc(), call.sp());
      SyntheticSample sample =
          SampleMaker.make(
              event, thread, registers, (address, size) -> reader.read(thread.tid, address, size));
      hook.atStop(sample);
      if (thread.isUnmoved()) {
        outbox.addWait(sample, time);
      }
    }
  }

  void end(WatchedThread thread) {
    if (thread.waitingAt >= 0 && beside == Beside.NOTHING) {
      outbox.addSwitch(thread, event, false);
    }
    thread.waitingAt = -1;
    thread.isWaitRead = false;
  }
}
