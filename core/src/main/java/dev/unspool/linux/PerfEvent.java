package dev.unspool.linux;

import dev.unspool.base.BackgroundExecutor;
import dev.unspool.isa.HostArchitecture.SystemCall;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** One instance of an event: on one CPU, for one thread, one cgroup or everything. */
public final class PerfEvent implements AutoCloseable {
  public static final int THIS_THREAD = 0;
  public static final int EVERY_THREAD = -1;
  public static final int ANY_CPU = -1;

  private static final Libc SYSCALL = new Libc("syscall");
  private static final Libc IOCTL = new Libc("ioctl");
  private static final Libc READ = new Libc("read");
  private static final Libc FCNTL = new Libc("fcntl");

  private static final int PERF_EVENT_OPEN = Host.number(SystemCall.PERF_EVENT_OPEN);
  private static final int PID_IS_CGROUP = 4;
  private static final int CLOSE_ON_EXEC = 8;
  private static final long ENABLE = 0x2400;
  private static final long DISABLE = 0x2401;
  private static final long REFRESH = 0x2402;
  private static final long SET_PERIOD = 0x40082404;
  private static final long SET_OUTPUT = 0x2405;
  private static final long SET_FILTER = 0x40082406;
  private static final long GET_ID = 0x80082407L;
  private static final long MODIFY = 0x4008240b;

  private static final int SET_FLAGS = 4;
  private static final int SET_SIGNAL = 10;
  private static final int SET_OWNER = 15;
  private static final int OWNER_IS_THREAD = 0;
  private static final int ASYNCHRONOUS = 0x2000;

  final Descriptor descriptor;

  private PerfEvent(Descriptor descriptor) {
    this.descriptor = descriptor;
  }

  /** {@code subject} is a thread, or with {@code isCgroup} the descriptor of a cgroup's folder. */
  public static PerfEvent open(
      byte[] attr, int subject, boolean isCgroup, int cpu, @Nullable PerfEvent leader)
      throws SystemError {
    Libc.Block scratch = Libc.scratch();
    scratch.bytes().put(0, attr);
    int group = leader == null ? -1 : leader.descriptor.number;
    int flags = CLOSE_ON_EXEC | (isCgroup ? PID_IS_CGROUP : 0);
    long result = SYSCALL.call(PERF_EVENT_OPEN, scratch.address(), subject, cpu, group, flags);
    return new PerfEvent(new Descriptor(SystemError.check((int) result)));
  }

  /** 0 if {@link #open} would succeed, or else the kernel's error number. */
  public static int errnoOf(
      byte[] attr, int subject, boolean isCgroup, int cpu, @Nullable PerfEvent leader) {
    try {
      open(attr, subject, isCgroup, cpu, leader).close();
      return 0;
    } catch (SystemError error) {
      return error.errno();
    }
  }

  /** Has a tracepoint count only where an expression over its fields holds. */
  public void setFilter(String expression) throws SystemError {
    try (NativeString text = new NativeString(expression)) {
      SystemError.check(IOCTL.call(descriptor.number, SET_FILTER, text.address(), 0));
    }
  }

  /** What its records, and those of the copies that children inherit, are marked with. */
  public long id() throws SystemError {
    Libc.Block scratch = Libc.scratch();
    SystemError.check(IOCTL.call(descriptor.number, GET_ID, scratch.address(), 0));
    return scratch.bytes().getLong(0);
  }

  /** Sends its records to the ring of another event on the same CPU. */
  public void shareRingOf(PerfEvent owner) throws SystemError {
    SystemError.check(IOCTL.call(descriptor.number, SET_OUTPUT, owner.descriptor.number, 0));
  }

  public void setEnabled(boolean enabled) {
    IOCTL.call(descriptor.number, enabled ? ENABLE : DISABLE, 0, 0);
  }

  /** Enables it until its first sample. */
  public void enableOnce() throws SystemError {
    SystemError.check(IOCTL.call(descriptor.number, REFRESH, 1, 0));
  }

  /** The count begins anew. */
  public void setPeriod(long period) throws SystemError {
    Libc.Block scratch = Libc.scratch();
    scratch.bytes().putLong(0, period);
    SystemError.check(IOCTL.call(descriptor.number, SET_PERIOD, scratch.address(), 0));
  }

  /** Moves a breakpoint. */
  public void modify(byte[] attr) throws SystemError {
    Libc.Block scratch = Libc.scratch();
    scratch.bytes().put(0, attr);
    SystemError.check(IOCTL.call(descriptor.number, MODIFY, scratch.address(), 0));
  }

  /** Has each of its samples send a signal to a thread. */
  public void signalThread(int tid, int signal) throws SystemError {
    Libc.Block owner = Libc.scratch();
    owner.bytes().putInt(0, OWNER_IS_THREAD).putInt(4, tid);
    SystemError.check(FCNTL.call(descriptor.number, SET_OWNER, owner.address(), 0));
    SystemError.check(FCNTL.call(descriptor.number, SET_SIGNAL, signal, 0));
    SystemError.check(FCNTL.call(descriptor.number, SET_FLAGS, ASYNCHRONOUS, 0));
  }

  /** A word of what its {@code read_format} describes, or 0 if it has no such word. */
  public long reading(int word) {
    long[] words = new long[word + 1];
    read(words);
    return words[word];
  }

  /** Fills in the first words of what its {@code read_format} describes, if it has so many. */
  public void read(long[] words) {
    Libc.Block scratch = Libc.scratch();
    int size = READ.call(descriptor.number, scratch.address(), scratch.bytes().capacity(), 0);
    for (int i = 0; i < words.length && 8 * words.length <= size; i++) {
      words[i] = scratch.bytes().getLong(8 * i);
    }
  }

  /** Closes it on another thread. For a probe that takes the kernel milliseconds. */
  public void closeLater() {
    Closer.THREAD.execute(this::close);
  }

  private static final class Closer {
    static final Executor THREAD = BackgroundExecutor.queue(Thread.ofPlatform().name("closer"));
  }

  @Override
  public void close() {
    descriptor.close();
  }
}
