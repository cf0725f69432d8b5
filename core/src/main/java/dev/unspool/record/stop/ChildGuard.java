package dev.unspool.record.stop;

import dev.unspool.linux.Host;
import dev.unspool.linux.Proc;
import dev.unspool.linux.ProcFile;
import dev.unspool.linux.ProcessStat;
import dev.unspool.linux.SystemError;
import dev.unspool.linux.Tracee;
import dev.unspool.linux.Tracee.State;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Holds back a thread's SIGCHLD while the thread is stopped.
 *
 * <p>The kernel discards a signal that is ignored, but not for a traced thread. As that thread is
 * stopped, it wakes another of the process for the signal, whose {@code epoll_wait} then fails with
 * EINTR. A child that is traced tells its tracer of its exit first, and its parent only once the
 * tracer has gone. So a thread of ours seizes the children, which does not stop them, and ends
 * after the parent is let go. A seized child would be woken by its own children in turn, so all
 * descendants are seized, the youngest first. Any may be in a fork, so the guard keeps looking.
 */
final class ChildGuard implements AutoCloseable {
  /** A fork of this age is likely to exec. Traced, it would not get a program's set-user-ID. */
  private static final long YOUNG_NANOS = 30_000_000;

  private static final long LOOK_NANOS = 50_000;

  private final Semaphore ready = new Semaphore(0);
  private final WatchedThread parent;

  /**
   * A SIGCHLD for the parent would be discarded, were it not traced, and has other threads to wake.
   */
  private final boolean couldWakeOthers;

  private final boolean maySeizeYoung;
  private @Nullable Thread guard;
  private long setUpNanos;
  private volatile boolean isSafe = true;
  private volatile boolean isReleased;

  // The guard's own.
  private final Set<Integer> met = new HashSet<>();
  private final List<ProcFile> childLists = new ArrayList<>();
  private final List<Tracee> seized = new ArrayList<>();

  ChildGuard(WatchedThread parent) {
    this.parent = parent;
    ThreadStatus status = parent.status();
    SignalState signals = status.signals();
    couldWakeOthers =
        status.threads() > 1
            && signals.ignores(SignalState.CHILD)
            && !SignalState.has(signals.blocked() | signals.ignored(), SignalState.CHILD);
    maySeizeYoung = !Hold.couldLosePrivileges(status);
    boolean hasChild = couldWakeOthers && parentHasChild();
    if (hasChild || (couldWakeOthers && parent.hasForked && maySeizeYoung)) {
      long begin = System.nanoTime();
      guard = Thread.ofPlatform().name("guard").daemon().start(this::guard);
      ready.acquireUninterruptibly();
      setUpNanos = System.nanoTime() - begin;
    }
  }

  static boolean isAboutToExec(ProcessStat stat) {
    return stat.isFork() && Host.now(Host.CLOCK_BOOTTIME) - stat.startNanos() < YOUNG_NANOS;
  }

  private void guard() {
    try {
      guardChildrenOf(parent.tid);
      for (ready.release(); isSafe && !isReleased; ) {
        long begin = System.nanoTime();
        for (int i = 0; i < childLists.size(); i++) {
          Proc.idsIn(childLists.get(i).read()).forEach(this::seize);
        }
        for (Tracee descendant : seized) {
          if (descendant.poll() == State.SIGNALLED) {
            descendant.resume();
          }
        }
        LockSupport.parkNanos(Math.max(LOOK_NANOS, System.nanoTime() - begin));
      }
    } finally {
      ready.release();
      childLists.forEach(ProcFile::close);
    }
  }

  private void guardChildrenOf(int tid) {
    childLists.add(new ProcFile(tid, "children"));
    Proc.idsIn(childLists.getLast().read()).forEach(this::seize);
  }

  private void seize(int pid) {
    if (!isSafe || !met.add(pid)) {
      return;
    }
    ProcessStat stat = maySeizeYoung ? null : ProcessStat.of(pid);
    if (stat != null && !stat.isDead() && isAboutToExec(stat)) {
      isSafe = false;
      return;
    }
    guardChildrenOf(pid);
    try {
      if (isSafe) {
        seized.add(Tracee.seize(pid));
      }
    } catch (SystemError refused) {
      // Another thread of ours may let it go at any moment. Other causes would last.
      if (PtraceAccess.isOurs(Proc.status(pid, "TracerPid"))) {
        isSafe = false;
      }
    }
  }

  /** Whether the parent may be stopped now. */
  boolean isSafe() {
    return isSafe;
  }

  /** False if the parent has a child that is not guarded, and so must be let go at once. */
  boolean isComplete() {
    if (!couldWakeOthers || isOn()) {
      return isSafe;
    }
    return !parentHasChild();
  }

  private boolean parentHasChild() {
    boolean hasChild = !parent.children.read().isEmpty();
    parent.hasForked |= hasChild;
    return hasChild;
  }

  boolean isOn() {
    return guard != null;
  }

  long setUpNanos() {
    return setUpNanos;
  }

  @Override
  public void close() {
    isReleased = true;
    LockSupport.unpark(guard);
  }
}
