package dev.unspool.linux;

import dev.unspool.isa.Architectures;
import dev.unspool.isa.HostArchitecture.SystemCall;

/** Facts about this machine and this process that take a call to learn. */
public final class Host {
  public static final int CLOCK_REALTIME = 0;
  public static final int CLOCK_MONOTONIC = 1;

  public static final int CLOCK_THREAD_CPU = 3;
  public static final int CLOCK_BOOTTIME = 7;
  private static final int DECIMAL_POINT = 0x10000;
  private static final int SET_TIMER_SLACK = 29;
  private static final int OPEN_FILES = 7;
  private static final int SPARE_FILES = 24;

  private static final Libc CLOCK_GETTIME = new Libc("clock_gettime");

  // struct sched_attr
  private static final int SCHED_ATTR_SIZE = 48;
  private static final int NICE_AT = 16;
  private static final int SLICE_AT = 24;
  private static final int HIGHEST_PRIORITY = -20;
  private static final long SHORTEST_SLICE = 100_000;

  private Host() {}

  static int number(SystemCall call) {
    return Architectures.host().number(call);
  }

  public static int pageSize() {
    return new Libc("getpagesize").call(0, 0, 0, 0);
  }

  public static int processId() {
    return new Libc("getpid").call(0, 0, 0, 0);
  }

  /** Writes out all that the page cache holds for the disks. */
  public static void sync() {
    new Libc("sync").call(0, 0, 0, 0);
  }

  /** As in "Wed Dec 30 09:51:40 2026", with a newline. */
  public static String timeOfDay() {
    long seconds = now(CLOCK_REALTIME) / 1_000_000_000;
    Libc.scratch().bytes().putLong(0, seconds);
    return Libc.textAt(new Libc("ctime").call(Libc.scratch().address(), 0, 0, 0, 0, 0));
  }

  /** What stands before a fraction in the user's locale. */
  public static String decimalPoint() {
    return localeText(DECIMAL_POINT);
  }

  public static String thousandsSeparator() {
    return localeText(DECIMAL_POINT + 1);
  }

  /** The JVM has set the C library's locale from the environment. */
  private static String localeText(int item) {
    return Libc.textAt(new Libc("nl_langinfo").call(item, 0, 0, 0, 0, 0));
  }

  public static int threadId() {
    return new Libc("syscall").call(number(SystemCall.GETTID), 0, 0, 0);
  }

  /**
   * Asks that the calling thread, which has little to do, get a CPU soon after it wakes: by the
   * shortest time slice (from Linux 6.12), and by the highest priority where that is allowed.
   */
  public static void favourThisThread() {
    Libc.Block attr = Libc.scratch();
    int own = new Libc("getpriority").call(0, 0, 0, 0);
    for (int nice : new int[] {HIGHEST_PRIORITY, own}) {
      attr.bytes().put(0, new byte[SCHED_ATTR_SIZE]).putInt(0, SCHED_ATTR_SIZE);
      attr.bytes().putInt(NICE_AT, nice).putLong(SLICE_AT, SHORTEST_SLICE);
      if (new Libc("syscall").call(number(SystemCall.SCHED_SETATTR), 0, attr.address(), 0) == 0) {
        return;
      }
    }
  }

  /** Has the calling thread's timers fire on time, and not along with those of other threads. */
  public static void removeTimerSlack() {
    new Libc("prctl").call(SET_TIMER_SLACK, 1, 0, 0);
  }

  /** The time of a clock, in nanoseconds. */
  public static long now(int clock) {
    Libc.Block time = Libc.scratch();
    CLOCK_GETTIME.call(clock, time.address(), 0, 0);
    return time.bytes().getLong(0) * 1_000_000_000 + time.bytes().getLong(8);
  }

  /**
   * Whether so many more files can be opened, and still a few for everything else. It raises the
   * limit only if it must, since a command would inherit that.
   */
  public static boolean hasRoomForFiles(long count) {
    long needed = count + SPARE_FILES + Proc.names("/proc/self/fd").size();
    return needed <= fileLimit() || (allowMoreFiles() && needed <= fileLimit());
  }

  public static long fileLimit() {
    Libc.Block limits = Libc.scratch();
    new Libc("getrlimit").call(OPEN_FILES, limits.address(), 0, 0);
    return limits.bytes().getLong(0);
  }

  /** Raises the limit on open files as far as is allowed. False if it was there already. */
  public static boolean allowMoreFiles() {
    Libc.Block limits = Libc.scratch();
    new Libc("getrlimit").call(OPEN_FILES, limits.address(), 0, 0);
    long hard = limits.bytes().getLong(8);
    if (limits.bytes().getLong(0) == hard) {
      return false;
    }
    limits.bytes().putLong(0, hard);
    return new Libc("setrlimit").call(OPEN_FILES, limits.address(), 0, 0) == 0;
  }
}
