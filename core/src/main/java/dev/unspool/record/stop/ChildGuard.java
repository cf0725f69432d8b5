package dev.unspool.record.stop;

import dev.unspool.linux.Host;
import dev.unspool.linux.Proc;
import dev.unspool.linux.ProcFile;
import dev.unspool.linux.ProcessStat;
import dev.unspool.linux.SystemError;
import dev.unspool.linux.Tracee;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Holds back a thread's SIGCHLD while the thread is stopped.
 *
 * <p>The kernel discards a signal that is ignored, but not for a traced thread. As that thread is
 * stopped, it wakes another of the process for the signal, whose {@code epoll_wait} then fails with
 * EINTR. A child that is traced tells its tracer of its exit first, and its parent only once the
 * tracer has gone. So a thread of ours seizes the children, which does not stop them, and ends
 * after the parent is let go.
 */
final class ChildGuard implements AutoCloseable {
  /** A fork of this age is likely to exec. Traced, it would not get a program's set-user-ID. */
  private static final long YOUNG_NANOS = 30_000_000;

  private final Semaphore seized = new Semaphore(0);
  private final Semaphore released = new Semaphore(0);
  private boolean isSafe = true;
  private boolean isOn;
  private final @Nullable ProcFile children;
  private final String guarded;

  ChildGuard(WatchedThread parent) {
    ThreadStatus status = parent.status();
    SignalState signals = status.signals();
    boolean isExposed =
        status.threads() > 1
            && signals.ignores(SignalState.CHILD)
            && !SignalState.has(signals.blocked() | signals.ignored(), SignalState.CHILD);
    List<Integer> living = new ArrayList<>();
    children = isExposed ? parent.children : null;
    guarded = children == null ? "" : children.read();
    for (String child : guarded.split(" ", -1)) {
      ProcessStat stat = child.isEmpty() ? null : ProcessStat.of(Integer.parseInt(child));
      if (stat != null && !stat.isDead()) {
        living.add(Integer.parseInt(child));
        isSafe &= !isAboutToExec(stat);
      }
    }
    if (isSafe && !living.isEmpty()) {
      isOn = true;
      Thread.ofPlatform().name("guard").daemon().start(() -> guard(living));
      seized.acquireUninterruptibly();
    }
  }

  static boolean isAboutToExec(ProcessStat stat) {
    return stat.isFork() && Host.now(Host.CLOCK_BOOTTIME) - stat.startNanos() < YOUNG_NANOS;
  }

  private void guard(List<Integer> children) {
    for (int child : children) {
      try {
        var _ = Tracee.seize(child);
      } catch (SystemError refused) {
        // Another thread of ours may let it go at any moment. Other causes would last.
        isSafe &= !PtraceAccess.isOurs(Proc.status(child, "TracerPid"));
      }
    }
    seized.release();
    released.acquireUninterruptibly();
  }

  /** Whether the parent may be stopped now. */
  boolean isSafe() {
    return isSafe;
  }

  /** False if the parent has forked on its way to the stop, and so must be let go at once. */
  boolean isComplete() {
    return children == null || guarded.contains(children.read());
  }

  /** Whether it has taken time to set up. */
  boolean isOn() {
    return isOn;
  }

  @Override
  public void close() {
    released.release();
  }
}
