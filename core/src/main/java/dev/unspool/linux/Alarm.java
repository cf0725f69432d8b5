package dev.unspool.linux;

import dev.unspool.isa.HostArchitecture.SystemCall;

/** Ends the waiting system calls of the thread that made it, at intervals, with EINTR. */
public final class Alarm implements AutoCloseable {
  private static final Libc SYSCALL = new Libc("syscall");
  private static final int CREATE = Host.number(SystemCall.TIMER_CREATE);
  private static final int SET = Host.number(SystemCall.TIMER_SETTIME);
  private static final int DELETE = Host.number(SystemCall.TIMER_DELETE);

  /** A real-time signal that neither the C library nor the JVM uses. */
  private static final int SIGNAL = 60;

  private static final int TO_THREAD = 4;
  private static final int UNBLOCK = 1;
  private static final int EVENT_SIZE = 64;
  private static final int ACTION_SIZE = 152;

  private final int timer;

  public Alarm() throws SystemError {
    Libc.Block scratch = Libc.scratch();
    // The handler has nothing to do, so any harmless function will serve.
    scratch.bytes().put(0, new byte[ACTION_SIZE]).putLong(0, new Libc("getpid").address());
    SystemError.check(new Libc("sigaction").call(SIGNAL, scratch.address(), 0, 0));
    scratch.bytes().putLong(0, Signals.bit(SIGNAL));
    SystemError.check(new Libc("sigprocmask").call(UNBLOCK, scratch.address(), 0, 0));
    scratch.bytes().putInt(8, SIGNAL).putInt(12, TO_THREAD).putInt(16, Host.threadId());
    long id = scratch.address() + EVENT_SIZE;
    SystemError.check(SYSCALL.call(CREATE, Host.CLOCK_MONOTONIC, scratch.address(), id));
    timer = scratch.bytes().getInt(EVENT_SIZE);
  }

  /** {@code nanos} is less than a second; 0 turns it off. */
  public void ringEvery(long nanos) {
    Libc.Block times = Libc.scratch();
    times.bytes().putLong(0, 0).putLong(8, nanos).putLong(16, 0).putLong(24, nanos);
    SYSCALL.call(SET, timer, 0, times.address(), 0, 0);
  }

  @Override
  public void close() {
    SYSCALL.call(DELETE, timer, 0, 0);
  }
}
