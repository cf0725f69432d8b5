package dev.unspool.record.stop;

import com.carrotsearch.hppc.IntLongHashMap;
import dev.unspool.base.Failure;
import dev.unspool.linux.Host;
import dev.unspool.linux.Orphans;
import dev.unspool.linux.Proc;
import dev.unspool.linux.ProcFile;
import dev.unspool.linux.SystemError;
import dev.unspool.record.account.ThreadCounts;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Looks at the watched threads at random intervals, and stops those that are on a CPU.
 *
 * <p>One thread of ours, the leader, does both, since handing a stop to another would let the
 * moment pass. When a held thread keeps it waiting, as one without a CPU does, another becomes the
 * leader. This object's lock guards the tree and all threads in it but those that are held.
 */
public final class Sampler implements ThreadCounts, AutoCloseable {
  private static final int MOST_TRACERS = 256;
  private static final long FAREWELL_MILLIS = 500;

  /** What was seen of a thread is trusted for this long. */
  private static final long FRESH_NANOS = 60_000;

  /** A thread that gets less of a CPU than this competes for it, with us too. */
  private static final double FULL_SHARE = 0.9;

  /** Time on a CPU that was idle slows no one, but must have a bound as well. */
  private static final int IDLE_CPU_DISCOUNT = 5;

  private static final long EVERY_STATUS = 0;
  private static final int LARGEST_GUESS = 64 << 20;

  private final ProcessTree tree;
  private final StopBudget budget;
  private final IntFunction<@Nullable StopHandler> handlers;
  private final SplittableRandom random = new SplittableRandom();
  private final List<Thread> tracers = new ArrayList<>();
  private final Map<String, Long> failures = new HashMap<>();
  private final @Nullable IntLongHashMap exited;
  private @Nullable Waits waits;
  private @Nullable Thread leader;
  private @Nullable Throwable fault;
  private int followers;
  private boolean isSampling;
  private boolean hasJustBegun;
  private boolean hasFinished;
  private boolean hasHooks;

  /** At the last look, our running was at the program's expense. */
  private boolean isCrowded;

  private volatile boolean isOver;
  private long lastLook = System.nanoTime();
  private long ranAtLastLook;
  private long endedNanos;
  private long stops;
  private long stopNanos;
  private long lookNanos;

  /**
   * @param tracking hears of threads and mappings; null if the kernel's events tell of them
   * @param handlers what to do at a stop, by pid; null for a process that is not to be stopped
   * @param overhead the share by which it may slow the program
   * @param shortestInterval between two looks, on average, in nanoseconds
   */
  public Sampler(
      @Nullable Outbox tracking,
      IntFunction<@Nullable StopHandler> handlers,
      @Nullable Waits waits,
      double overhead,
      long shortestInterval) {
    this.handlers = handlers;
    this.waits = waits;
    tree = new ProcessTree(tracking, this::ended);
    budget = new StopBudget(overhead, shortestInterval);
    exited = tracking == null ? null : new IntLongHashMap();
  }

  /** {@code isNew} if it began with the recording. */
  public synchronized void watch(int pid, int tid, boolean isNew, FollowedChildren heirs) {
    tree.add(pid, tid, isNew, heirs);
    if (leader == null) {
      appoint();
    }
    notifyAll();
  }

  /** Has this process adopt the orphans of a command that is about to start, and follows them. */
  public synchronized void adoptOrphans() {
    tree.follow(new Orphans());
  }

  /** Watches a running process, whose time so far has other samples. */
  public synchronized void takeOver(int pid, FollowedChildren heirs) {
    for (int tid : heirs == FollowedChildren.NONE ? List.of(pid) : Proc.threads(pid)) {
      watch(pid, tid, false, heirs);
      Objects.requireNonNull(tree.thread(tid)).unsampled = 0;
    }
  }

  /** Has the waits of a process read from now on, and again those that have begun, for a hook. */
  public synchronized void readWaits(int pid, Waits reader) {
    waits = reader;
    hasHooks = true;
    for (WatchedThread thread : tree.threads()) {
      if (thread.process.pid == pid && !thread.isHeld) {
        thread.isWaitRead = false;
        thread.forget();
      }
    }
  }

  /** Has the first look after sampling is switched on read the waits that have begun. */
  public synchronized void readWaitsOnce(Waits reader) {
    waits = reader;
  }

  public synchronized void setSampling(boolean isOn) {
    if (isOn != isSampling) {
      for (WatchedThread thread : tree.threads()) {
        if (!thread.isHeld) {
          var _ = thread.update(isSampling);
          thread.isWaitRead = false; // a pause ends its wait, which then begins anew
          thread.forget();
        }
      }
    }
    hasJustBegun = isOn;
    isSampling = isOn;
  }

  /** Whether any watched thread is left. */
  public synchronized boolean isWatching() {
    return !tree.threads().isEmpty() && fault == null;
  }

  /** Reads more of a thread's stack from now on, if its top is not known. */
  public synchronized void readMoreOf(int tid) {
    WatchedThread thread = tree.thread(tid);
    if (thread != null) {
      thread.stackGuess = Math.min(LARGEST_GUESS, 2 * thread.stackGuess);
    }
  }

  private void ended(WatchedThread thread) {
    endedNanos += thread.counted;
    if (waits != null) {
      waits.end(thread);
    }
    if (exited != null) {
      exited.put(thread.tid, thread.counted);
    }
  }

  private void appoint() {
    leader = null;
    tracers.removeIf(tracer -> !tracer.isAlive());
    if (followers > 0) {
      notifyAll();
    } else if (!isOver && tracers.size() < MOST_TRACERS) {
      leader = Thread.ofPlatform().name("sampler").daemon().start(this::serve);
      tracers.add(leader);
    }
  }

  private synchronized void resign() {
    if (isLeader()) {
      appoint();
    }
  }

  private synchronized boolean isLeader() {
    return Thread.currentThread().equals(leader) && !isOver;
  }

  /** False once the recording is over. */
  private synchronized boolean awaitTurn() throws InterruptedException {
    followers++;
    while (((leader != null && !isLeader()) || tree.threads().isEmpty()) && !isOver) {
      wait();
    }
    followers--;
    leader = isOver ? leader : Thread.currentThread();
    return !isOver;
  }

  private void serve() {
    Host.favourThisThread();
    Host.removeTimerSlack();
    try (Tracer tracer = new Tracer(this::resign, () -> isOver);
        ProcFile sched = new ProcFile(Host.threadId(), "sched")) {
      for (boolean isFree = true; isFree && awaitTurn(); ) {
        long begin = Host.now(Host.CLOCK_THREAD_CPU);
        LockSupport.parkNanos(nextPause());
        isFree = round(tracer, Switches.parse(sched.read()).lastNanos(), begin);
      }
      resign();
    } catch (SystemError | InterruptedException | RuntimeException | Error problem) {
      synchronized (this) {
        fault = problem;
      }
    }
  }

  private synchronized long nextPause() {
    return budget.nextPause(random);
  }

  /** False if the calling thread must end. {@code begin} is its CPU time before it slept. */
  private boolean round(Tracer tracer, long switchNanos, long begin) {
    List<WatchedThread> running = new ArrayList<>();

    WatchedThread displaced = look(switchNanos, running, begin);
    for (WatchedThread thread : running) {
      boolean isStale = System.nanoTime() - thread.seenAt > FRESH_NANOS;
      if (!attempt(thread, tracer, thread.equals(displaced), isStale)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Fills a list with the threads to stop. One that we have displaced comes first, and is given
   * back.
   */
  private synchronized @Nullable WatchedThread look(
      long switchNanos, List<WatchedThread> running, long begin) {
    WatchedThread displaced = null;
    List<WatchedThread> moved =
        isOver ? List.of() : tree.look(isSampling, waits == null ? switchNanos : EVERY_STATUS);
    for (WatchedThread thread : isSampling ? moved : List.<WatchedThread>of()) {
      if (waits != null) {
        waits.look(thread, handlers.apply(thread.process.pid));
      }
      if (handlers.apply(thread.process.pid) == null) {
        continue;
      }
      if (thread.isOnCpu()) {
        running.add(random.nextInt(running.size() + 1), thread);
      } else if (displaced == null && thread.wasDisplacedAt(switchNanos)) {
        displaced = thread;
      }
    }
    if (displaced != null) {
      running.addFirst(displaced);
    }
    if (hasJustBegun && waits != null && waits.needsOneLook()) {
      waits = hasHooks ? waits : null;
      tree.keepOnly(thread -> thread.isHeld || handlers.apply(thread.process.pid) != null);
    }
    hasJustBegun = false;
    long nanos = Host.now(Host.CLOCK_THREAD_CPU) - begin;
    isCrowded = displaced != null;
    for (WatchedThread thread : running) {
      isCrowded |= thread.share() < FULL_SHARE;
    }
    long now = System.nanoTime();
    long ran = total();
    budget.looked(
        isCrowded ? nanos : nanos / IDLE_CPU_DISCOUNT, now - lastLook, ran - ranAtLastLook);
    lastLook = now;
    ranAtLastLook = ran;
    lookNanos += isCrowded ? nanos : 0;
    return displaced;
  }

  private boolean attempt(
      WatchedThread thread, Tracer tracer, boolean isDisplaced, boolean isStale) {
    long begin = Host.now(Host.CLOCK_THREAD_CPU);
    Hold hold;
    synchronized (this) {
      StopHandler handler = handlers.apply(thread.process.pid);
      if (!isLeader() || !isSampling || handler == null) {
        return true;
      }
      thread.isHeld = true;
      hold = new Hold(thread, tracer, handler, budget.meanPeriod());
    }
    hold.attempt(isDisplaced, isStale);
    settle(thread, hold, Host.now(Host.CLOCK_THREAD_CPU) - begin);
    return hold.isFree;
  }

  private synchronized void settle(WatchedThread thread, Hold hold, long ownNanos) {
    long nanos = Math.max(hold.missedNanos, isCrowded ? ownNanos + hold.forcedNanos : 0);
    thread.isHeld = false;
    thread.forget();
    stops += hold.hasSample ? 1 : 0;
    stopNanos += nanos;
    if (hold.hasStopped) {
      budget.stopped(nanos, hold.hasSample);
    }
    if (hold.failure != null) {
      failures.merge(hold.failure, 1L, Long::sum);
    }
  }

  /** Lets every thread go. No record is made afterwards, unless a held thread cannot get a CPU. */
  public void finish() {
    List<Thread> all;
    synchronized (this) {
      isOver = true;
      all = List.copyOf(tracers);
      notifyAll();
    }
    all.forEach(LockSupport::unpark);
    try {
      long end = System.nanoTime() + FAREWELL_MILLIS * 1_000_000;
      for (Thread tracer : all) {
        var _ = tracer.join(Duration.ofNanos(end - System.nanoTime()));
      }
    } catch (InterruptedException problem) {
      throw new IllegalStateException(problem);
    }
    synchronized (this) {
      var _ = hasFinished ? null : tree.look(false, EVERY_STATUS); // for the last exits
      hasFinished = true;
    }
  }

  public synchronized StopCost cost() {
    if (fault != null) {
      throw fault instanceof SystemError refusal
          ? new Failure("cannot stop threads without a timer: " + refusal.getMessage())
          : new IllegalStateException("threads could not be sampled", fault);
    }
    long failed = 0;
    String commonest = "";
    for (Map.Entry<String, Long> entry : failures.entrySet()) {
      failed += entry.getValue();
      commonest =
          entry.getValue() > failures.getOrDefault(commonest, 0L) ? entry.getKey() : commonest;
    }
    return new StopCost(stops, total(), stopNanos, lookNanos, failed, commonest);
  }

  @Override
  public synchronized long atExit(int tid, long time) {
    return exited != null && exited.containsKey(tid) ? exited.remove(tid) : UNKNOWN;
  }

  @Override
  public synchronized long total() {
    long total = endedNanos;
    for (WatchedThread thread : tree.threads()) {
      total += thread.counted;
    }
    return total;
  }

  @Override
  public synchronized long soFar(int tid) {
    WatchedThread thread = tree.thread(tid);
    return thread == null ? UNKNOWN : thread.counted;
  }

  @Override
  public void close() {
    finish();
    synchronized (this) {
      tree.threads().removeIf(thread -> thread.isHeld); // its tracer still reads its files
      tree.close();
    }
  }
}
