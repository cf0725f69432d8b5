package dev.unspool.pipeline;

import dev.unspool.base.Failure;
import dev.unspool.base.Lazy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Builds batches on the other cores, and gives them back in order. A batch wakes one worker, and a
 * worker wakes only the thread that waits for its batch. Workers are added while batches queue up.
 */
final class Workers implements AutoCloseable {
  /** For so long one core is left to the JIT compiler, which the others are waiting for. */
  private static final int WARM_UP_BATCHES = 30;

  /**
   * Fewer workers than this are slower than the pipeline's thread, so it builds batches too while
   * it waits. A short recording thus needs no further thread at all.
   */
  private static final int ENOUGH_THREADS = 4;

  private static final class Job {
    final Batch batch;
    final CountDownLatch done = new CountDownLatch(1);
    @Nullable Throwable failure;

    Job(Batch batch) {
      this.batch = batch;
    }

    void run(Lazy<StackBuilder> builder) {
      try {
        batch.build(builder.get());
      } catch (RuntimeException | Error problem) {
        failure = problem;
      }
      done.countDown();
    }

    boolean isDone() {
      return done.getCount() == 0;
    }
  }

  private final int maxThreads;
  private final Supplier<StackBuilder> builders;
  private final Lazy<StackBuilder> own;
  private final List<Thread> threads = new ArrayList<>();
  private final ArrayDeque<Job> submitted = new ArrayDeque<>();
  private final BlockingQueue<Job> waiting = new LinkedBlockingQueue<>();

  /** Ends the worker that takes it. An interrupt would close the file that one is reading. */
  private final Job stop = new Job(new Batch(_ -> {}));

  private long batches;

  Workers(int maxThreads, Supplier<StackBuilder> builders) {
    this.maxThreads = maxThreads;
    this.builders = builders;
    own = new Lazy<>(builders);
  }

  /** Whether enough batches are under way to keep every core busy. */
  boolean isSaturated() {
    return submitted.size() > (maxThreads == 0 ? 0 : 2 * maxThreads + 6);
  }

  boolean isIdle() {
    return submitted.isEmpty();
  }

  void submit(Batch batch) {
    Job job = new Job(batch);
    submitted.add(job);
    waiting.add(job);
    int allowed = ++batches > WARM_UP_BATCHES ? maxThreads : maxThreads - 1;
    if (batch.isFull() && threads.size() < allowed && waiting.size() > 1) {
      threads.add(Thread.ofPlatform().name("unwind").daemon().start(new Worker()));
    }
  }

  /** The oldest batch, built. */
  Batch take() {
    Job oldest = submitted.remove();
    boolean helps = threads.size() < ENOUGH_THREADS;
    for (Job job; helps && !oldest.isDone() && (job = waiting.poll()) != null; ) {
      job.run(own);
    }
    try {
      if (!oldest.isDone()) {
        oldest.done.await();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new Failure("interrupted");
    }
    if (oldest.failure instanceof Error error) {
      throw error;
    } else if (oldest.failure instanceof RuntimeException exception) {
      throw exception;
    }
    return oldest.batch;
  }

  /** Waits for the batches that are being built, since their files may be unmapped next. */
  @Override
  public void close() {
    waiting.clear();
    threads.forEach(_ -> waiting.add(stop));
    try {
      for (Thread thread : threads) {
        thread.join();
      }
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  private final class Worker implements Runnable {
    private final Lazy<StackBuilder> builder = new Lazy<>(builders);

    @Override
    @SuppressWarnings("ReferenceEquality") // there is one stop
    public void run() {
      try {
        for (Job job; (job = waiting.take()) != stop; ) {
          job.run(builder);
        }
      } catch (InterruptedException _) {
        // No one else knows this thread.
      }
    }
  }
}
