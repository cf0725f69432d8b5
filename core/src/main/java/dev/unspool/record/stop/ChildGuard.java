package dev.unspool.record.stop;

import dev.unspool.linux.Host;
import dev.unspool.linux.Proc;
import dev.unspool.linux.ProcFile;
import dev.unspool.linux.ProcessStat;
import dev.unspool.linux.SystemError;
import dev.unspool.linux.Tracee;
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
 * after the parent is let go. The parent may be in the middle of a fork, so that thread keeps
 * looking for new ones.
 */
final class ChildGuard implements AutoCloseable {
  /** A fork of this age is likely to exec. Traced, it would not get a program's set-user-ID. */
  private static final long YOUNG_NANOS = 30_000_000;

  private static final long LOOK_NANOS = 50_000;

  /** The parent of a vfork cannot stop while we keep its child waiting for a signal. */
  private static final long LONGEST_NANOS = 1_000_000_000;

  private final Semaphore seized = new Semaphore(0);
  private final WatchedThread parent;
  private final boolean isExposed;
  private final boolean takesYoung;
  private final List<Integer> guarded;
  private @Nullable Thread guard;
  private volatile boolean isSafe = true;
  private volatile boolean isReleased;

  ChildGuard(WatchedThread parent) {
    this.parent = parent;
    ThreadStatus status = parent.status();
    SignalState signals = status.signals();
    isExposed =
        status.threads() > 1
            && signals.ignores(SignalState.CHILD)
            && !SignalState.has(signals.blocked() | signals.ignored(), SignalState.CHILD);
    takesYoung = !Hold.couldLosePrivileges(status);
    guarded = isExposed ? idsIn(parent.children.read()) : List.of();
    parent.hasForked |= !guarded.isEmpty();
    boolean isNeeded = isExposed && parent.hasForked && takesYoung;
    for (int child : takesYoung ? List.<Integer>of() : guarded) {
      ProcessStat stat = ProcessStat.of(child);
      if (stat != null && !stat.isDead()) {
        isNeeded = true;
        if (isAboutToExec(stat)) {
          isSafe = false;
        }
      }
    }
    if (isSafe && isNeeded) {
      guard = Thread.ofPlatform().name("guard").daemon().start(this::guard);
      seized.acquireUninterruptibly();
    }
  }

  static boolean isAboutToExec(ProcessStat stat) {
    return stat.isFork() && Host.now(Host.CLOCK_BOOTTIME) - stat.startNanos() < YOUNG_NANOS;
  }

  private static List<Integer> idsIn(String children) {
    List<Integer> ids = new ArrayList<>();
    for (String child : children.split(" ", -1)) {
      if (!child.isEmpty()) {
        ids.add(Integer.parseInt(child));
      }
    }
    return ids;
  }

  private void guard() {
    Set<Integer> tried = new HashSet<>(guarded);
    guarded.forEach(this::seize);
    long end = System.nanoTime() + LONGEST_NANOS;
    try (ProcFile children = new ProcFile(parent.tid, "children")) {
      for (seized.release(); !isReleased && System.nanoTime() - end < 0; ) {
        for (int child : takesYoung ? idsIn(children.read()) : List.<Integer>of()) {
          if (tried.add(child)) {
            seize(child);
          }
        }
        LockSupport.parkNanos(takesYoung ? LOOK_NANOS : LONGEST_NANOS);
      }
    }
  }

  private void seize(int child) {
    try {
      var _ = Tracee.seize(child);
    } catch (SystemError refused) {
      // Another thread of ours may let it go at any moment. Other causes would last.
      if (PtraceAccess.isOurs(Proc.status(child, "TracerPid"))) {
        isSafe = false;
      }
    }
  }

  /** Whether the parent may be stopped now. */
  boolean isSafe() {
    return isSafe;
  }

  /** False if the parent has a new child that is not guarded, and so must be let go at once. */
  boolean isComplete() {
    if (!isExposed || (isOn() && takesYoung)) {
      return isSafe;
    }
    boolean hasNew = !guarded.containsAll(idsIn(parent.children.read()));
    parent.hasForked |= hasNew;
    return !hasNew;
  }

  /** Whether it has taken time to set up. */
  boolean isOn() {
    return guard != null;
  }

  @Override
  public void close() {
    isReleased = true;
    LockSupport.unpark(guard);
  }
}
