package dev.unspool.pipeline.join;

import dev.unspool.linux.PerfEvent;
import dev.unspool.linux.SystemError;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether a thread has written to a word, by a debug register. It goes off once and is then
 * set anew, so a word that is written all the time costs the thread no more than any other.
 */
final class Watchpoint implements AutoCloseable {
  private static final int ON_WRITE = 2;
  private static final int SIZE = 4;
  private static final Attr BREAKPOINT =
      Attr.empty()
          .with(Field.TYPE, Event.BREAKPOINT)
          .with(Field.BP_TYPE, ON_WRITE)
          .with(Field.CONFIG2, SIZE)
          .with(Field.SAMPLE_PERIOD, 1)
          .with(Field.DISABLED, 1)
          .with(Field.EXCLUDE_KERNEL, 1)
          .with(Field.EXCLUDE_HV, 1);

  private final int tid;
  private long slot;
  private @Nullable PerfEvent event;
  private StackReading.@Nullable Watched watched;

  Watchpoint(int tid) {
    this.tid = tid;
  }

  /** Watches this slot from now on. Null where the kernel has no debug register for it. */
  StackReading.@Nullable Watched check(long wanted) {
    if (wanted != slot || (event != null && event.reading(0) != 0)) {
      // Some kernels stop a breakpoint for good once it has gone off, so a new one is opened.
      close();
      slot = wanted;
      try {
        byte[] attr = BREAKPOINT.with(Field.CONFIG1, slot).toBytes();
        event = PerfEvent.open(attr, tid, false, PerfEvent.ANY_CPU, null);
        event.enableOnce();
        watched = new StackReading.Watched(slot, System.nanoTime());
      } catch (SystemError refused) {
        close();
      }
    }
    return watched;
  }

  @Override
  public void close() {
    if (event != null) {
      event.close();
    }
    event = null;
    watched = null;
  }
}
