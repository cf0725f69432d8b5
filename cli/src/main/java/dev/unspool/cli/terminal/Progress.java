package dev.unspool.cli.terminal;

import java.util.function.LongConsumer;

/** Shows on a terminal how far a long read has come. A short one shows nothing. */
public final class Progress implements LongConsumer, AutoCloseable {
  private static final long FIRST_NANOS = 700_000_000;
  private static final long NEXT_NANOS = 100_000_000;
  private static final int RECORDS_PER_LOOK = 256;

  private final Console console;
  private final long size;
  private final boolean isShown;
  private long due = System.nanoTime() + FIRST_NANOS;
  private long records;
  private long furthest;

  /** {@code size} is 0 if it is not known. */
  public Progress(Console console, long size, boolean isShown) {
    this.console = console;
    this.size = size;
    this.isShown = isShown;
  }

  @Override
  public void accept(long position) {
    if (isShown && ++records % RECORDS_PER_LOOK == 0 && System.nanoTime() - due > 0) {
      due = System.nanoTime() + NEXT_NANOS;
      furthest = Math.max(furthest, position);
      boolean isMeasured = furthest <= size; // unpacked records run past the file's size
      console.status(
          "Reading: " + (isMeasured ? 100 * furthest / size + "%" : records + " records"));
    }
  }

  @Override
  public void close() {
    console.status("");
  }
}
