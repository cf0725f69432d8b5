package dev.unspool.spark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets Spark pull what the pipeline pushes. The producer has a thread of its own, but the two take
 * turns, so that a task keeps to its one core and holds one chunk at a time.
 */
final class SampleQueue<T> implements AutoCloseable {
  private static final int CHUNK = 4096;

  private Iterator<T> draining = Collections.emptyIterator();

  // Guarded by this object's lock.
  private List<T> filling = new ArrayList<>();
  private boolean isProducersTurn = true;
  private boolean isFinished;
  private boolean isClosed;
  private @Nullable Throwable failure;

  SampleQueue(Consumer<Consumer<T>> producer) {
    Thread.ofPlatform().name("unspool-rows").daemon().start(() -> produce(producer));
  }

  /** Null at the end. What the producer throws is thrown here, after the items before it. */
  @Nullable T next() {
    while (!draining.hasNext()) {
      if (!takeChunk()) {
        return null;
      }
    }
    return draining.next();
  }

  private synchronized boolean takeChunk() {
    isProducersTurn |= filling.isEmpty();
    notifyAll();
    while (isProducersTurn && !isFinished) {
      pause();
    }
    if (!filling.isEmpty()) {
      draining = filling.iterator();
      filling = new ArrayList<>();
      return true;
    } else if (failure instanceof Error error) {
      throw error;
    } else if (failure instanceof RuntimeException exception) {
      throw exception;
    }
    return false;
  }

  private void produce(Consumer<Consumer<T>> producer) {
    try {
      producer.accept(this::add);
      finish(null);
    } catch (RuntimeException | Error problem) {
      finish(problem);
    }
  }

  private synchronized void add(T item) {
    filling.add(item);
    if (filling.size() == CHUNK) {
      isProducersTurn = false;
      notifyAll();
    }
    while (!isProducersTurn && !isClosed) {
      pause();
    }
    if (isClosed) {
      throw new CancellationException();
    }
  }

  private synchronized void finish(@Nullable Throwable problem) {
    failure = problem;
    isFinished = true;
    notifyAll();
  }

  @SuppressWarnings("WaitNotInLoop") // its callers have the loops
  private void pause() {
    try {
      wait();
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new CancellationException();
    }
  }

  /** Ends the producer at its next item. */
  @Override
  public synchronized void close() {
    isClosed = true;
    notifyAll();
  }
}
