package dev.unspool.linux;

import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Waits until one of some rings is half full or an input has bytes, or another thread calls {@link
 * #wake}.
 */
public final class Poll implements AutoCloseable {
  private static final Libc POLL = new Libc("poll");
  private static final Libc EVENTFD = new Libc("eventfd");
  private static final Libc EVENTFD_WRITE = new Libc("eventfd_write");
  private static final int ENTRY_SIZE = 8;
  private static final int WANTED_AT = 4;
  private static final int HAPPENED_AT = 6;
  private static final short READABLE = 1;
  private static final short WRITABLE = 4;
  private static final short ERROR_OR_HANG_UP = 8 | 16;

  private final int slots;
  private final Libc.Block entries;
  private final Descriptor bell;
  private boolean closed;

  public Poll(int slots) throws SystemError {
    this.slots = slots;
    entries = Libc.Block.of(ENTRY_SIZE * (slots + 1));
    bell = new Descriptor(SystemError.check(EVENTFD.call(0, Descriptor.CLOSE_ON_EXEC, 0, 0)));
    for (int slot = 0; slot <= slots; slot++) {
      set(slot, slot == slots ? bell.number : -1);
    }
  }

  public void watch(int slot, @Nullable PerfEvent event) {
    set(slot, event == null ? -1 : event.descriptor.number);
  }

  public void watchInput(int slot, @Nullable Descriptor input) {
    set(slot, input == null ? -1 : input.number);
  }

  /** Waits for so long, or with -1 for ever, until a write would not block. */
  public static boolean hasRoom(Descriptor output, int millis) {
    Libc.Block entry = Libc.scratch();
    entry.bytes().putInt(0, output.number).putShort(WANTED_AT, WRITABLE);
    return POLL.call(entry.address(), 1, millis, 0) > 0;
  }

  private void set(int slot, int descriptor) {
    entries.bytes().putInt(ENTRY_SIZE * slot, descriptor);
    entries.bytes().putShort(ENTRY_SIZE * slot + WANTED_AT, READABLE);
    entries.bytes().putShort(ENTRY_SIZE * slot + HAPPENED_AT, (short) 0);
  }

  public void await(int millis) {
    POLL.call(entries.address(), slots + 1L, millis, 0);
  }

  /**
   * Waits for up to so many pauses, and also ends once one of the rings has any record. The kernel
   * would need an interrupt for each sample to tell of that, so the rings are read after each
   * pause.
   */
  public void awaitAny(Ring[] rings, int pauseMillis, int pauses, BooleanSupplier isOver) {
    long address = entries.address();
    while (POLL.call(address, slots + 1L, pauseMillis, 0) == 0
        && --pauses > 0
        && !isOver.getAsBoolean()) {
      for (Ring ring : rings) {
        if (ring.head() != ring.tail()) {
          return;
        }
      }
    }
  }

  /** Whether the last wait found that an event's thread and all its heirs are gone. */
  public boolean hasEnded(int slot) {
    return (entries.bytes().getShort(ENTRY_SIZE * slot + HAPPENED_AT) & ERROR_OR_HANG_UP) != 0;
  }

  /** Whether the last wait found that a read would not block. */
  public boolean isReady(int slot) {
    return entries.bytes().getShort(ENTRY_SIZE * slot + HAPPENED_AT) != 0;
  }

  public boolean wasWoken() {
    return isReady(slots);
  }

  /** Ends this wait and every later one. */
  public synchronized void wake() {
    if (!closed) {
      EVENTFD_WRITE.call(bell.number, 1, 0, 0);
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    bell.close();
  }
}
