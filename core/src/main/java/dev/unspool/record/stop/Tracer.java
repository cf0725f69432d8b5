package dev.unspool.record.stop;

import dev.unspool.linux.Alarm;
import dev.unspool.linux.RemoteMemory;
import dev.unspool.linux.SystemError;
import dev.unspool.linux.Tracee;
import java.util.function.BooleanSupplier;

/** What one thread of ours needs to hold others. It is made and closed on that thread. */
final class Tracer implements AutoCloseable {
  static final int READ_SIZE = 128 << 10;
  // The alarm comes later each time, since a thread among many may wait long for a CPU.
  private static final long FIRST_ALARM_NANOS = 2_000_000;
  private static final long LAST_ALARM_NANOS = 64_000_000;

  final RemoteMemory memory = new RemoteMemory(READ_SIZE);
  private final Alarm alarm = new Alarm();
  private final Runnable whenSlow;
  private final BooleanSupplier isLate;
  private long alarmNanos;

  /** {@code whenSlow} runs each time that a wait has lasted for some milliseconds. */
  Tracer(Runnable whenSlow, BooleanSupplier isLate) throws SystemError {
    this.whenSlow = whenSlow;
    this.isLate = isLate;
  }

  /** False if the alarm came before the stop. */
  boolean await(Tracee tracee) {
    if (alarmNanos == 0) {
      ringEvery(FIRST_ALARM_NANOS);
    }
    boolean hasStopped = tracee.await() != Tracee.State.RUNNING;
    if (!hasStopped) {
      whenSlow.run();
      ringEvery(Math.min(4 * alarmNanos, LAST_ALARM_NANOS));
    }
    return hasStopped;
  }

  private void ringEvery(long nanos) {
    if (nanos != alarmNanos) {
      alarm.ringEvery(nanos);
      alarmNanos = nanos;
    }
  }

  boolean isLate() {
    return isLate.getAsBoolean();
  }

  /** Ends the alarms, once a thread has been let go. */
  void rest() {
    ringEvery(0);
  }

  @Override
  public void close() {
    alarm.close();
  }
}
