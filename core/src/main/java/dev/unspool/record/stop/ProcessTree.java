package dev.unspool.record.stop;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.unspool.linux.Orphans;
import dev.unspool.linux.Proc;
import dev.unspool.linux.ProcessStat;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Follows threads, children and execs through /proc. Only a thread that has run can have started
 * another, so the others cost one small read a look. The caller keeps other threads out.
 */
final class ProcessTree implements AutoCloseable {
  /** Among many threads, one that has been quiet for long is looked at only now and then. */
  private static final int FEW_THREADS = 32;

  private static final int LONG_QUIET = 8;
  private static final int SLOW_LOOKS = 16;

  /** Among more threads than this, what one has started or become is asked only so often. */
  private static final int FEW_RUNNING = 8;

  private static final long FOLLOWING_NANOS = 100_000_000;

  private final @Nullable Outbox outbox;
  private final Consumer<WatchedThread> ends;
  private final List<WatchedThread> threads = new ArrayList<>();
  private final IntObjectHashMap<WatchedThread> byId = new IntObjectHashMap<>();
  private final IntObjectHashMap<WatchedProcess> processes = new IntObjectHashMap<>();
  private @Nullable Orphans orphans;
  private int looks;

  /**
   * @param outbox hears of names, forks, exits and mappings; null if the kernel tells of them
   * @param ends hears of each thread that has ended, before the outbox does
   */
  ProcessTree(@Nullable Outbox outbox, Consumer<WatchedThread> ends) {
    this.outbox = outbox;
    this.ends = ends;
  }

  /**
   * Adds a thread. Of one that is not new, the time and the children so far are left out.
   *
   * @param heirs what is followed of all that it starts
   */
  void add(int pid, int tid, boolean isNew, FollowedChildren heirs) {
    if (!processes.containsKey(pid)) {
      processes.put(pid, new WatchedProcess(pid, outbox, isNew, heirs));
    }
    if (!byId.containsKey(tid)) {
      WatchedThread thread = watch(processes.get(pid), tid);
      if (!isNew) {
        var _ = thread.update(false);
        thread.knownChildren = thread.children.read();
      }
    }
  }

  private WatchedThread watch(WatchedProcess process, int tid) {
    WatchedThread thread = new WatchedThread(process, tid);
    process.livingThreads++;
    threads.add(thread);
    byId.put(tid, thread);
    return thread;
  }

  void follow(Orphans adopted) {
    orphans = adopted;
  }

  private void listOrphans(Orphans adopted) {
    for (int pid : adopted.list()) {
      if (processes.containsKey(pid)) {
        continue;
      }
      if (!isAlive(pid) && Proc.threads(pid).size() <= 1) {
        adopted.reap(pid);
      } else if (!threads.isEmpty()) {
        startedProcess(pid, threads.getFirst());
      }
    }
  }

  /** Forgets the other threads, without a word to anyone. */
  void keepOnly(Predicate<WatchedThread> isKept) {
    for (WatchedThread thread : List.copyOf(threads)) {
      if (!isKept.test(thread)) {
        threads.remove(thread);
        byId.remove(thread.tid).close();
        if (--thread.process.livingThreads == 0) {
          processes.remove(thread.process.pid);
        }
      }
    }
  }

  List<WatchedThread> threads() {
    return threads;
  }

  @Nullable WatchedThread thread(int tid) {
    return byId.get(tid);
  }

  /**
   * Gives the living threads that have run since the last look, each with a fresh status.
   *
   * @param switchNanos when we got our CPU. Unless it is 0, threads that were not running then may
   *     be left out, where many have run.
   */
  List<WatchedThread> look(boolean counts, long switchNanos) {
    long now = System.nanoTime();
    List<WatchedThread> moved = new ArrayList<>();
    looks++;
    if (orphans != null) {
      listOrphans(orphans);
    }
    for (int i = 0; i < threads.size(); i++) {
      WatchedThread thread = threads.get(i);
      boolean isSkipped =
          threads.size() > FEW_THREADS
              && thread.quietLooks > LONG_QUIET
              && thread.tid != thread.process.pid
              && (looks + i) % SLOW_LOOKS != 0;
      if (thread.isHeld || isSkipped) {
        continue;
      }
      if (!thread.update(counts)
          && !(thread.isBehind && now - thread.followedAt >= FOLLOWING_NANOS)) {
        thread.quietLooks++;
      } else if (switchNanos != 0
          && threads.size() > FEW_RUNNING
          && now - thread.followedAt < FOLLOWING_NANOS
          && thread.wasOffCpuAt(switchNanos)) {
        thread.isBehind = true;
      } else if (thread.readStatus() == null) {
        end(threads.remove(i--));
      } else {
        thread.quietLooks = 0;
        thread.followedAt = now;
        thread.isBehind = false;
        moved.add(thread);
        follow(thread);
      }
    }
    return moved;
  }

  private void follow(WatchedThread thread) {
    WatchedProcess process = thread.process;
    ThreadStatus status = thread.status();
    var _ = process.refresh(thread.tid, status);
    if (outbox != null && !status.name().equals(thread.name)) {
      thread.name = status.name();
      outbox.addName(thread, Proc.text("/proc/" + thread.tid + "/task/" + thread.tid + "/comm"));
    }
    if (process.heirs != FollowedChildren.NONE && status.threads() != process.listedThreads) {
      listThreads(thread);
    }
    if (process.heirs == FollowedChildren.ALL) {
      listChildren(thread);
    }
  }

  private void listThreads(WatchedThread parent) {
    WatchedProcess process = parent.process;
    List<Integer> listed = Proc.threads(process.pid);
    process.listedThreads = listed.size();
    for (int tid : listed) {
      // A leader that has ended stays in the list, unless an exec has put another in its place.
      if (!byId.containsKey(tid) && (tid != process.pid || isAlive(tid))) {
        started(watch(process, tid), parent);
      }
    }
  }

  private static boolean isAlive(int id) {
    ProcessStat stat = ProcessStat.of(id);
    return stat != null && !stat.isDead();
  }

  private void listChildren(WatchedThread parent) {
    String children = parent.children.read();
    if (children.equals(parent.knownChildren)) {
      return;
    }
    Set<Integer> known = new HashSet<>(Proc.idsIn(parent.knownChildren));
    parent.knownChildren = children;
    parent.hasForked = true;
    for (int pid : Proc.idsIn(children)) {
      if (!known.contains(pid) && !processes.containsKey(pid)) {
        startedProcess(pid, parent);
      }
    }
  }

  private void startedProcess(int pid, WatchedThread parent) {
    processes.put(pid, new WatchedProcess(pid, outbox, true, FollowedChildren.ALL));
    started(watch(processes.get(pid), pid), parent);
  }

  private void started(WatchedThread thread, WatchedThread parent) {
    if (outbox != null) {
      outbox.addFork(thread, parent);
    }
  }

  private void end(WatchedThread thread) {
    ends.accept(thread);
    if (outbox != null) {
      outbox.addExit(thread);
    }
    thread.close();
    byId.remove(thread.tid);
    WatchedProcess process = thread.process;
    process.listedThreads = 0;
    if (process.livingThreads == 1 && process.heirs != FollowedChildren.NONE) {
      listThreads(thread); // its last known thread may have started another
    }
    if (--process.livingThreads == 0) {
      processes.remove(process.pid);
    }
  }

  @Override
  public void close() {
    threads.forEach(WatchedThread::close);
    if (orphans != null) {
      orphans.close();
    }
  }
}
