package dev.unspool.pipeline;

import dev.unspool.base.Failure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Builds batches on the other cores, and gives them back in order. The thread that waits for one
 * builds others meanwhile, so a short recording needs no further thread at all.
 */
final class Workers implements AutoCloseable {
  /** For so long one core is left to the JIT compiler, which the others are waiting for. */
  private static final int WARM_UP_BATCHES = 30;

  private final int maxThreads;
  private final Supplier<StackBuilder> builders;
  private final StackBuilder own;
  private final List<Thread> threads = new ArrayList<>();
  private final ArrayDeque<Batch> submitted = new ArrayDeque<>();
  private long batches;

  // Made in every run, so that the start-up cache has it ready.
  private final Runnable work = this::work;

  // Guarded by this object's lock.
  private final ArrayDeque<Batch> waiting = new ArrayDeque<>();
  private final Set<Batch> built = new HashSet<>();
  private @Nullable Throwable failure;
  private boolean closed;

  Workers(int maxThreads, Supplier<StackBuilder> builders) {
    this.maxThreads = maxThreads;
    this.builders = builders;
    own = builders.get();
  }

  /** Whether enough batches are under way to keep every core busy. */
  boolean isSaturated() {
    return submitted.size() >= 8 * maxThreads + 1;
  }

  boolean isIdle() {
    return submitted.isEmpty();
  }

  void submit(Batch batch) {
    submitted.add(batch);
    synchronized (this) {
      waiting.add(batch);
      notifyAll();
    }
    int allowed = ++batches > WARM_UP_BATCHES ? maxThreads : maxThreads - 1;
    if (batch.isFull() && threads.size() < Math.min(allowed, submitted.size())) {
      threads.add(Thread.ofPlatform().name("unwind").daemon().start(work));
    }
  }

  /** The oldest batch, built. */
  Batch take() {
    Batch oldest = submitted.remove();
    for (Batch batch; (batch = nextUnless(oldest)) != null; ) {
      batch.build(own);
      finished(batch);
    }
    return oldest;
  }

  private void work() {
    try {
      StackBuilder builder = builders.get();
      for (Batch batch; (batch = nextUnless(null)) != null; ) {
        batch.build(builder);
        finished(batch);
      }
    } catch (RuntimeException | Error problem) {
      failed(problem);
    }
  }

  /** Waits for a batch to build. Null once {@code awaited} is built, or there is no more work. */
  private synchronized @Nullable Batch nextUnless(@Nullable Batch awaited) {
    while (!closed && (awaited == null || !built.remove(awaited))) {
      if (failure instanceof Error error) {
        throw error;
      } else if (failure instanceof RuntimeException exception) {
        throw exception;
      } else if (!waiting.isEmpty()) {
        return waiting.remove();
      }
      try {
        wait();
      } catch (InterruptedException _) {
        Thread.currentThread().interrupt();
        throw new Failure("interrupted");
      }
    }
    return null;
  }

  private synchronized void finished(Batch batch) {
    built.add(batch);
    notifyAll();
  }

  private synchronized void failed(Throwable problem) {
    failure = problem;
    notifyAll();
  }

  /** Waits for the batches that are being built, since their files may be unmapped next. */
  @Override
  public void close() {
    synchronized (this) {
      closed = true;
      notifyAll();
    }
    try {
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }
}
