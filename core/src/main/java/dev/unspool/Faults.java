package dev.unspool;

import dev.unspool.base.Failure;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.UncheckedIOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * Turns the failures within into what callers are promised. An interrupt closes any file that its
 * thread touches, which would make a binary look missing, so no result may come from such a thread.
 */
final class Faults {
  private Faults() {}

  /** For work that an interrupt may end. */
  static <T> T checked(Supplier<T> work) throws IOException {
    try {
      T result = work.get();
      heedInterrupt();
      return result;
    } catch (Failure failure) {
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedIOException("interrupted");
      }
      throw new IOException(failure.message(), failure);
    }
  }

  /** To be called now and then within {@link #checked}. */
  static void heedInterrupt() {
    if (Thread.currentThread().isInterrupted()) {
      throw new Failure("interrupted");
    }
  }

  /** For work whose findings are kept. It runs on a thread that no interrupt reaches. */
  static <T> T sheltered(Supplier<T> work) {
    try {
      return onOwnThread(work).join();
    } catch (CompletionException failed) {
      switch (failed.getCause()) {
        case Failure failure ->
            throw new UncheckedIOException(new IOException(failure.message(), failed));
        case RuntimeException problem -> throw problem;
        case Error error -> throw error;
        case null, default -> throw failed;
      }
    }
  }

  static <T> CompletableFuture<T> onOwnThread(Supplier<T> work) {
    return CompletableFuture.supplyAsync(
        work, task -> Thread.ofPlatform().name("unspool").daemon().start(task));
  }
}
