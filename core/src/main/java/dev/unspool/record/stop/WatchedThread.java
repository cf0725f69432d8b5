package dev.unspool.record.stop;

import dev.unspool.linux.ProcFile;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One thread, as the looks at its files in /proc have found it.
 *
 * <p>Only a thread that is on a CPU at a random moment is a fair sample of CPU time. One that
 * merely could run has often just woken, or just woken another. The state "running" covers both,
 * but the counts tell them apart: a thread is on a CPU if it has arrived on one more often than it
 * has left.
 */
final class WatchedThread implements AutoCloseable {

  private static final double SHARE_MEMORY_NANOS = 200e6;

  final WatchedProcess process;
  final int tid;
  final ProcFile children;
  private final ProcFile schedstat;
  private final ProcFile statusFile;
  private final ProcFile sched;
  private SchedulerTimes times = SchedulerTimes.NONE;
  private @Nullable ThreadStatus status;
  private long arrivalsAhead;
  private double recentRunning = 1;
  private double recentWanting = 1;
  private boolean isOnCpu;
  private boolean wasPreempted;
  private boolean isGone;
  private boolean needsLook = true;

  /** Its CPU time while sampling was on, and the part of it that no sample stands for yet. */
  long counted;

  long unsampled;

  boolean hasSample;
  boolean hasForked;
  boolean owesStep;

  /** The bytes to read of a stack whose top is not known. */
  volatile int stackGuess = 64 << 10;

  /** When its name and its heirs were last asked for, and whether it has run since. */
  long followedAt = System.nanoTime() - Long.MAX_VALUE / 2;

  boolean isBehind;

  /** When its status was read. */
  long seenAt;

  int quietLooks;
  boolean isHeld;
  String name = "";
  String knownChildren = "";

  /** Its arrivals when the wait began whose stack has been taken, or -1. */
  long waitingAt = -1;

  boolean isWaitRead;

  WatchedThread(WatchedProcess process, int tid) {
    this.process = process;
    this.tid = tid;
    schedstat = new ProcFile(tid, "schedstat");
    statusFile = new ProcFile(tid, "status");
    sched = new ProcFile(tid, "sched");
    children = new ProcFile(tid, "children");
  }

  /** Reads its times, and tells whether it may have run since they were last read. */
  boolean update(boolean counts) {
    SchedulerTimes now = SchedulerTimes.parse(schedstat.read());
    if (now == null) {
      isGone = true;
      return true;
    }
    long ran = Math.max(0, now.running() - times.running());
    long wanted = ran + Math.max(0, now.queueing() - times.queueing());
    double kept = SHARE_MEMORY_NANOS / (SHARE_MEMORY_NANOS + (double) wanted);
    recentRunning = kept * recentRunning + (double) ran;
    recentWanting = kept * recentWanting + (double) wanted;
    counted += counts ? ran : 0;
    unsampled += counts ? ran : 0;
    boolean hasMoved = needsLook || isOnCpu || ran > 0 || now.arrivals() != times.arrivals();
    times = now;
    return hasMoved;
  }

  /** Has the next look read its status, whether or not it runs until then. */
  void forget() {
    needsLook = true;
  }

  /** Reads its status, just after {@link #update}. Null once it has ended. */
  @Nullable ThreadStatus readStatus() {
    ThreadStatus now = isGone ? null : ThreadStatus.parse(statusFile.read());
    if (now == null || now.isDead()) {
      isGone = true;
      return null;
    }
    // Some kernels miss an arrival now and then. A thread that stays asleep shows by how many.
    if (now.isAsleep() && now.departures() - times.arrivals() != arrivalsAhead && isUnmoved()) {
      arrivalsAhead = Math.max(0, now.departures() - times.arrivals());
    }
    isOnCpu = now.isRunnable() && times.arrivals() + arrivalsAhead > now.departures();
    wasPreempted =
        status != null
            && now.voluntary() == status.voluntary()
            && now.involuntary() > status.involuntary();
    status = now;
    needsLook = false;
    seenAt = System.nanoTime();
    return now;
  }

  /** Whether it has not got a CPU since its times were read. */
  boolean isUnmoved() {
    SchedulerTimes now = SchedulerTimes.parse(schedstat.read());
    return now != null && now.arrivals() == times.arrivals();
  }

  ThreadStatus status() {
    return Objects.requireNonNull(status);
  }

  SchedulerTimes times() {
    return times;
  }

  /** The share of a CPU that it has got of late, while it wanted one. */
  double share() {
    return recentRunning / recentWanting;
  }

  boolean isOnCpu() {
    return isOnCpu;
  }

  /**
   * Whether it was running until the sampler took its CPU, by the scheduler's time of that switch.
   */
  boolean wasDisplacedAt(long switchNanos) {
    if (isOnCpu || !status().isRunnable()) {
      return false;
    }
    return switchNanos == 0 ? wasPreempted : Switches.parse(sched.read()).isAt(switchNanos);
  }

  /**
   * Whether it is neither on a CPU nor was displaced, which this tells for less than its status.
   */
  boolean wasOffCpuAt(long switchNanos) {
    Switches switches = Switches.parse(sched.read());
    isOnCpu = switches.count() == 0 || times.arrivals() + arrivalsAhead > switches.count();
    return !isOnCpu && !switches.isAt(switchNanos);
  }

  @Override
  public void close() {
    List.of(schedstat, statusFile, sched, children).forEach(ProcFile::close);
  }
}
