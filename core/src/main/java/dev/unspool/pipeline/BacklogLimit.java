package dev.unspool.pipeline;

import dev.unspool.linux.Proc;

/** The memory that a recorder's records may take between the rings and the file. */
public final class BacklogLimit {
  private static final long LEAST = 256 << 20;
  private static final long PER_CPU = 32 << 20;

  private BacklogLimit() {}

  public static long bytes() {
    Runtime jvm = Runtime.getRuntime();
    int cpus = Math.max(Proc.onlineCpus().cardinality(), jvm.availableProcessors());
    return Math.min(Math.max(LEAST, PER_CPU * cpus), jvm.maxMemory() / 2);
  }
}
