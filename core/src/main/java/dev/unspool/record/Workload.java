package dev.unspool.record;

import dev.unspool.base.Failure;
import dev.unspool.linux.Child;
import dev.unspool.linux.HeldChild;
import dev.unspool.linux.Host;
import dev.unspool.linux.Launch;
import dev.unspool.linux.Signals;
import dev.unspool.linux.SystemError;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The recorded command, and the thread that is its parent. A JVM cannot fork and hold the child
 * back, so the events are opened on that thread: the child inherits them, and its exec enables
 * them. That thread does nothing else, so that it is not counted where events are enabled later.
 */
public final class Workload implements AutoCloseable {
  private final ExecutorService parent =
      Executors.newSingleThreadExecutor(Thread.ofPlatform().name("parent").daemon().factory());
  private final int parentId = ask(Host::threadId);
  private volatile int pid;
  private long startedAt;
  private @Nullable HeldChild held;

  // Guarded by this object's lock.
  private Child.@Nullable Exit exit;
  private boolean wasTerminated;
  private boolean isAbandoned;

  public <T> T onParent(Supplier<T> task) {
    return ask(task::get);
  }

  private <T> T ask(Callable<T> task) {
    return resultOf(parent.submit(task));
  }

  private static <T> T resultOf(Future<T> task) {
    try {
      return task.get();
    } catch (ExecutionException failed) {
      throw failed.getCause() instanceof RuntimeException cause
          ? cause
          : new IllegalStateException(failed);
    } catch (InterruptedException problem) {
      throw new IllegalStateException(problem);
    }
  }

  int parentId() {
    return parentId;
  }

  /** 0 until it is started. */
  int pid() {
    return pid;
  }

  /** Makes the process, for events that must be opened on it. It waits there for {@link #start}. */
  public int hold(Launch launch, boolean outputToError) {
    try {
      held = new HeldChild(launch, outputToError, parent);
      return held.pid();
    } catch (SystemError error) {
      throw new Failure(
          "cannot hold the command back until its events are open: " + error.getMessage());
    }
  }

  public void start(Launch launch, boolean outputToError, Runnable atExit) {
    FutureTask<Child> spawning = new FutureTask<>(() -> spawn(launch, outputToError));
    Thread.ofPlatform().name("waiter").daemon().start(() -> awaitEnd(spawning, atExit));
    if (held == null) {
      parent.execute(spawning);
    } else {
      spawning.run();
    }
    Child child = resultOf(spawning);
    startedAt = child.startedAt();
    pid = child.pid();
  }

  private Child spawn(Launch launch, boolean outputToError) {
    HeldChild waiting = held;
    held = null;
    try {
      return waiting == null ? Child.start(launch, outputToError) : waiting.release();
    } catch (SystemError error) {
      throw new Failure("cannot run " + launch.words().getFirst() + ": " + error.getMessage());
    }
  }

  private void awaitEnd(Future<Child> spawning, Runnable atExit) {
    Child child;
    try {
      child = resultOf(spawning);
    } catch (RuntimeException toldByStart) {
      return;
    }
    ended(child.await());
    atExit.run();
  }

  /** A {@link System#nanoTime}. */
  public long startedAt() {
    return startedAt;
  }

  private synchronized void ended(Child.Exit how) {
    exit = how;
    notifyAll();
  }

  synchronized boolean isRunning() {
    return pid != 0 && exit == null;
  }

  /** Asks it to end. False if it has already. */
  public synchronized boolean terminate() {
    boolean isRunning = isRunning();
    if (isRunning) {
      if (!wasTerminated) {
        Signals.send(pid, Signals.TERMINATE);
      }
      wasTerminated = true;
    }
    return isRunning;
  }

  /** Ends the waiting for a command that has been told to end. */
  synchronized void abandon() {
    isAbandoned = wasTerminated;
    notifyAll();
  }

  /** How it ended. Null if it never started, or is abandoned or still running after this long. */
  public synchronized Child.@Nullable Exit await(long millis) {
    long begin = System.nanoTime();
    for (long left = millis; isRunning() && !isAbandoned && left > 0; ) {
      try {
        wait(left);
      } catch (InterruptedException problem) {
        throw new IllegalStateException(problem);
      }
      left = millis - (System.nanoTime() - begin) / 1_000_000;
    }
    return exit;
  }

  @Override
  public void close() {
    if (held != null) {
      held.discard();
    }
    parent.shutdown();
  }
}
