package dev.unspool.record.step;

import dev.unspool.linux.PerfEvent;
import dev.unspool.linux.SystemError;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import org.jspecify.annotations.Nullable;

/**
 * An event that sends one thread a signal while it is in its own code, so never into a system call.
 * It lives in our descriptor alone: if we die it is gone, which the trap flag of single-stepping
 * and a breakpoint that is written into the code would not be.
 */
final class Breakpoint implements AutoCloseable {
  private static final int TASK_CLOCK = 1;
  private static final int ON_EXECUTION = 4;
  private static final Attr IN_USER_CODE =
      Attr.empty().with(Field.EXCLUDE_KERNEL, 1).with(Field.EXCLUDE_HV, 1).with(Field.DISABLED, 1);
  private static final Attr TIMER =
      IN_USER_CODE.with(Field.TYPE, Event.SOFTWARE).with(Field.CONFIG, TASK_CLOCK);
  private static final Attr BREAKPOINT =
      IN_USER_CODE.with(Field.TYPE, Event.BREAKPOINT).with(Field.BP_TYPE, ON_EXECUTION);

  private final int tid;
  private final int signal;
  private @Nullable PerfEvent event;

  Breakpoint(int tid, int signal) {
    this.tid = tid;
    this.signal = signal;
  }

  /** Trips once, when the thread has run for so long. */
  void after(long nanos) throws SystemError {
    open(TIMER.with(Field.SAMPLE_PERIOD, nanos)).enableOnce();
  }

  /** Trips when the thread comes to this instruction for the nth time. A later call moves it. */
  void at(long address, int length, int visits) throws SystemError {
    Attr attr =
        BREAKPOINT
            .with(Field.CONFIG1, address)
            .with(Field.CONFIG2, length)
            .with(Field.SAMPLE_PERIOD, visits);
    if (event == null) {
      open(attr).setEnabled(true);
    } else {
      event.setPeriod(visits);
      event.modify(attr.with(Field.DISABLED, 0).toBytes());
    }
  }

  private PerfEvent open(Attr attr) throws SystemError {
    PerfEvent opened = PerfEvent.open(attr.toBytes(), tid, false, PerfEvent.ANY_CPU, null);
    event = opened;
    opened.signalThread(tid, signal);
    return opened;
  }

  /** It can be set again afterwards. */
  void remove() {
    if (event != null) {
      event.close();
      event = null;
    }
  }

  @Override
  public void close() {
    remove();
  }
}
