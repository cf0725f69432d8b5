package dev.unspool.input;

/**
 * Calls the collector now and then. Only it lets go of a mapped file, and reading gives it too
 * little work to come by itself. It stops every thread, so threads that read inputs share a
 * sweeper.
 */
public final class Sweeper {
  private final long mostBytes;
  private final long leastPerInput;
  private long load;

  /** A sweep is due after this many inputs or bytes. */
  public Sweeper(int mostInputs, long mostBytes) {
    this.mostBytes = mostBytes;
    leastPerInput = mostBytes / mostInputs;
  }

  /** Counts an input of this size. */
  public synchronized void count(long bytes) {
    load += Math.max(bytes, leastPerInput);
  }

  /** To be called between inputs, when nothing refers to the last one. */
  public synchronized void sweep() {
    if (load >= mostBytes) {
      load = 0;
      System.gc();
    }
  }
}
