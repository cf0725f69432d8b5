package dev.unspool.linux;

import org.jspecify.annotations.Nullable;

/**
 * Some fields of /proc/PID/stat. Its times go in steps of {@link #TICK_NANOS}.
 *
 * @param isFork it has not run a program of its own since it was forked
 * @param childrenNanos the CPU time of those that it has waited for
 * @param startNanos on the clock that counts from the boot
 * @param cpu the one that it ran on last
 */
public record ProcessStat(
    boolean isDead, boolean isFork, long cpuNanos, long childrenNanos, long startNanos, int cpu) {
  public static final long TICK_NANOS = 10_000_000;

  // Places among the fields after the name.
  private static final int STATE = 1;
  private static final int FLAGS = 7;
  private static final int TIMES = 12;
  private static final int START = 20;
  private static final int CPU = 37;
  private static final long FORKED_WITHOUT_EXEC = 0x40;

  /** Null if there is no such process or thread. */
  public static @Nullable ProcessStat of(int id) {
    String stat = Proc.text("/proc/" + id + "/stat");
    String[] fields = stat.substring(stat.lastIndexOf(')') + 1).split(" ", -1);
    return fields.length <= CPU
        ? null
        : new ProcessStat(
            fields[STATE].equals("Z") || fields[STATE].equals("X"),
            (Long.parseLong(fields[FLAGS]) & FORKED_WITHOUT_EXEC) != 0,
            nanos(fields[TIMES]) + nanos(fields[TIMES + 1]),
            nanos(fields[TIMES + 2]) + nanos(fields[TIMES + 3]),
            nanos(fields[START]),
            Integer.parseInt(fields[CPU]));
  }

  private static long nanos(String ticks) {
    return Long.parseLong(ticks) * TICK_NANOS;
  }
}
