package dev.unspool.linux;

import dev.unspool.base.Failure;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Holds each thread and process that some threads start, until it has been given events of its own.
 *
 * <p>Events of the uprobe PMU cannot be inherited: the kernel would read their path again, from the
 * memory of the program that forks, and fail its fork with EFAULT. So ptrace stops the newcomers
 * instead. Signals and job control pass through. When the tracing thread ends, all go free.
 */
public final class TaskFollower implements AutoCloseable {
  public interface Listener {
    /** The thread has yet to run its first instruction. A {@link Failure} becomes a warning. */
    void started(int tid);

    void ended(int tid);
  }

  private static final int LISTEN = 0x4208;
  private static final int FORKS_AND_CLONES = 2 | 4 | 8;
  private static final long ALARM_NANOS = 20_000_000;
  private static final long PAUSE_NANOS = 200_000;

  private final Listener listener;
  private final Consumer<String> warnings;
  private final Set<Integer> known = new HashSet<>();
  private final Semaphore seized = new Semaphore(0);
  private volatile boolean isClosed;
  private @Nullable Thread tracer;

  public TaskFollower(Listener listener, Consumer<String> warnings) {
    this.listener = listener;
    this.warnings = warnings;
  }

  /** Returns once they are followed. */
  public void follow(List<Integer> threads) {
    tracer = Thread.ofPlatform().name("follower").daemon().start(() -> trace(threads));
    seized.acquireUninterruptibly();
  }

  private void trace(List<Integer> threads) {
    try (Alarm alarm = new Alarm()) {
      alarm.ringEvery(ALARM_NANOS);
      threads.forEach(this::seize);
      seized.release();
      while (!isClosed && passNext()) {}
    } catch (SystemError error) {
      warn(error);
    } finally {
      seized.release();
    }
  }

  private void seize(int tid) {
    known.add(tid);
    if (Tracee.PTRACE.call(Tracee.SEIZE, tid, 0, FORKS_AND_CLONES) == -1
        && Libc.errno() != SystemError.ESRCH) {
      warn(new SystemError(Libc.errno()));
    }
  }

  private void warn(SystemError error) {
    warnings.accept(
        "probes will miss new threads and processes, since ptrace fails: " + error.getMessage());
  }

  /** Deals with the next stop or exit. False once no thread is left. */
  private boolean passNext() {
    Libc.Block info = Libc.scratch();
    // It only looks: so a signal outlives our death, and our own child's exit is left to its
    // parent.
    int options = Waiting.EXITED | Waiting.THREADS_TOO | Waiting.OWN_ONLY;
    if (Tracee.WAITID.call(Waiting.ANY, 0, info.address(), options | Waiting.LEAVE) == -1) {
      return Libc.errno() == SystemError.EINTR;
    }
    int tid = info.bytes().getInt(Waiting.PID_AT);
    int status = info.bytes().getInt(Waiting.STATUS_AT);
    if (info.bytes().getInt(Waiting.CODE_AT) == Waiting.TRAPPED) {
      resume(tid, status >> 8, status & 0xff);
      return true;
    }
    if (known.remove(tid)) {
      listener.ended(tid);
    }
    String task = Proc.status(tid);
    if (Proc.field(task, "PPid").equals(Integer.toString(Host.processId()))
        && Proc.field(task, "Tgid").equals(Integer.toString(tid))) {
      LockSupport.parkNanos(PAUSE_NANOS);
    } else {
      Tracee.WAITID.call(Waiting.BY_ID, tid, info.address(), options | Waiting.NO_HANG);
    }
    return true;
  }

  private void resume(int tid, int event, int signal) {
    try {
      if (known.add(tid)) {
        listener.started(tid);
      }
    } catch (Failure failure) {
      warnings.accept("a probe misses a new thread: " + failure.message());
    }
    boolean isSuspended = event == Tracee.EVENT_STOP && signal != Tracee.SIGTRAP;
    Tracee.PTRACE.call(isSuspended ? LISTEN : Tracee.CONTINUE, tid, 0, event == 0 ? signal : 0);
  }

  @Override
  public void close() {
    isClosed = true;
    try {
      if (tracer != null) {
        tracer.join();
      }
    } catch (InterruptedException problem) {
      throw new IllegalStateException(problem);
    }
  }
}
