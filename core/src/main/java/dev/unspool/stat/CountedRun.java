package dev.unspool.stat;

import dev.unspool.base.Failure;
import dev.unspool.linux.Child;
import dev.unspool.linux.Launch;
import dev.unspool.linux.PerfEvent;
import dev.unspool.linux.Signals;
import dev.unspool.linux.TaskFollower;
import dev.unspool.record.Control;
import dev.unspool.record.Workload;
import dev.unspool.record.capture.Target;
import dev.unspool.record.event.PlannedEvent;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run, from the opening of its counters to the end of its command.
 *
 * <p>Nothing of unspool is counted with a command. The counters are opened, disabled, on a thread
 * that only starts the command and then sleeps. The child inherits them, and its exec enables them.
 */
final class CountedRun implements Control.Listener, AutoCloseable {
  /** Ctrl-C reaches the command too. It gets this long to end in its own way. */
  private static final long GRACE_MILLIS = 100;

  private static final long PATIENCE_MILLIS = 1000;

  /** How often a target that we have not started is looked for. */
  private static final long WATCH_NANOS = 20_000_000;

  private static final long MILLISECOND = 1_000_000;

  interface IntervalSink {
    void accept(List<CountRow> rows, long nanos, long end);
  }

  /**
   * {@code status} is the command's, as a shell reports it; 0 if it had none or its time was up.
   */
  record Outcome(List<CountRow> rows, Timing timing, int status) {}

  private final StatSettings settings;
  private final @Nullable Launch command;
  private final Control control;
  private final Consumer<String> warnings;
  private final Workload workload = new Workload();
  private final Counters counters;
  private final TaskFollower follower;
  private final CountDownLatch ended = new CountDownLatch(1);
  private volatile long begin;
  private volatile boolean wasInterrupted;

  CountedRun(
      StatSettings settings,
      List<PlannedEvent> events,
      @Nullable Launch command,
      Control control,
      Consumer<String> warnings) {
    this.command = command;
    this.control = control;
    this.settings = settings;
    this.warnings = warnings;
    try {
      counters = open(events);
    } catch (Failure failure) {
      workload.close();
      throw failure;
    }
    follower = new TaskFollower(counters, warnings);
    if (settings.inherits() && PlannedEvent.hasProbes(events)) {
      follower.follow(counters.threads());
    }
  }

  private Counters open(List<PlannedEvent> events) {
    if (settings.target() instanceof Target.Tasks tasks) {
      return tasks.attach(
          threads -> new Counters(settings, events, threads, warnings), Counters::close, warnings);
    } else if (settings.target() instanceof Target.Cpus || command == null) {
      return new Counters(settings, events, List.of(), warnings);
    } else if (!settings.inherits() || PlannedEvent.hasProbes(events) || control.takesCommands()) {
      // What is inherited from us would be enabled anew by each exec, even after a "disable".
      return new Counters(settings, events, List.of(workload.hold(command, false)), warnings);
    }
    return workload.onParent(
        () -> new Counters(settings, events, List.of(PerfEvent.THIS_THREAD), warnings));
  }

  /** Rows of nothing, as an interval will have them. */
  List<CountRow> emptyRows() {
    return counters.interval(new Timing(1, null));
  }

  Outcome run(IntervalSink intervals) {
    boolean countsCommand = settings.target() instanceof Target.Command;
    begin = System.nanoTime();
    if (control.startsEnabled()) {
      counters.start();
    }
    if (command != null) {
      workload.start(command, false, this::stop);
      begin = countsCommand ? workload.startedAt() : begin;
    }
    long start = begin;
    long last;
    try (Control.Listening _ = control.listen(this)) {
      last = await(intervals);
    }
    counters.setEnabled("", false);
    Child.Exit exit = workload.await(0);
    long end = exit != null && countsCommand ? exit.endedAt() : System.nanoTime();
    if (settings.intervals().millis() > 0 && last - start < limitNanos()) {
      intervals.accept(counters.interval(new Timing(end - last, null)), end - last, end - start);
    }
    boolean wasTerminated = workload.terminate();
    exit = workload.await(PATIENCE_MILLIS);
    if (exit != null && exit.signal() != 0 && !wasTerminated && !wasInterrupted) {
      warnings.accept("the command was ended by signal " + exit.signal());
    }
    Timing timing = new Timing(Math.max(1, end - begin), countsCommand ? exit : null);
    int status = exit != null ? exit.status() : wasTerminated ? 128 + Signals.TERMINATE : 0;
    return new Outcome(
        counters.total(timing), timing, wasTerminated && !wasInterrupted ? 0 : status);
  }

  private long limitNanos() {
    long limit = settings.intervals().limitMillis();
    return limit == 0 ? Long.MAX_VALUE : limit * MILLISECOND;
  }

  /** Waits for the end of the run, and gives the end of the last whole interval. */
  private long await(IntervalSink intervals) {
    long start = begin;
    long step = settings.intervals().millis() * MILLISECOND;
    long next = step == 0 ? Long.MAX_VALUE : step;
    long last = 0;
    for (long now = 0; now < limitNanos() && isTargetAlive(); ) {
      long pause = Math.min(next, limitNanos()) - (System.nanoTime() - start);
      if (awaitEnd(
          settings.target() instanceof Target.Tasks ? Math.min(pause, WATCH_NANOS) : pause)) {
        break;
      }
      now = System.nanoTime() - start;
      if (now >= next) {
        intervals.accept(counters.interval(new Timing(now - last, null)), now - last, now);
        last = now;
        next = (now / step + 1) * step;
      }
    }
    return start + last;
  }

  private boolean awaitEnd(long nanos) {
    try {
      return ended.await(nanos, TimeUnit.NANOSECONDS);
    } catch (InterruptedException problem) {
      throw new IllegalStateException(problem);
    }
  }

  private boolean isTargetAlive() {
    return !(settings.target() instanceof Target.Tasks tasks) || tasks.isAlive();
  }

  /** Any thread may call this. */
  void interrupt() {
    wasInterrupted = true;
    workload.await(GRACE_MILLIS);
    stop();
  }

  @Override
  public boolean setEnabled(String event, boolean enabled) {
    return counters.setEnabled(event, enabled);
  }

  @Override
  public void delayEnded() {
    begin = System.nanoTime();
    counters.setEnabled("", true);
  }

  @Override
  public void stop() {
    ended.countDown();
  }

  @Override
  public void close() {
    workload.terminate();
    follower.close();
    counters.close();
    workload.close();
  }
}
