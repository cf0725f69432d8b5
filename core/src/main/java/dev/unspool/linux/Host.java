package dev.unspool.linux;

import dev.unspool.isa.Architectures;
import dev.unspool.isa.HostArchitecture.SystemCall;

/** Facts about this machine and this process that take a call to learn. */
public final class Host {
  public static final int CLOCK_REALTIME = 0;
  public static final int CLOCK_MONOTONIC = 1;

  private static final int OPEN_FILES = 7;

  private Host() {}

  static int number(SystemCall call) {
    return Architectures.host().number(call);
  }

  public static int pageSize() {
    return new Libc("getpagesize").call(0, 0, 0, 0);
  }

  public static int threadId() {
    return new Libc("syscall").call(number(SystemCall.GETTID), 0, 0, 0);
  }

  /** The time of a clock, in nanoseconds. */
  public static long now(int clock) {
    Libc.Block time = Libc.scratch();
    new Libc("clock_gettime").call(clock, time.address(), 0, 0);
    return time.bytes().getLong(0) * 1_000_000_000 + time.bytes().getLong(8);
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
