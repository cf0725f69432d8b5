package dev.unspool.record.store;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Requests to complete a file, from any thread. Each falls due when the records that were on their
 * way at its time have come through the pipeline.
 */
public final class SwitchRequests {
  /** A record is copied within one round, put in order in the next, and delivered in a third. */
  private static final int ROUNDS_BEHIND = 5;

  private record Request(long round, CompletableFuture<String> path) {}

  private final LongSupplier roundsMade;
  private final Queue<Request> waiting = new ConcurrentLinkedQueue<>();
  private long roundsDelivered;

  /** {@code roundsMade} is asked at each request, and sees to it that more rounds follow. */
  public SwitchRequests(LongSupplier roundsMade) {
    this.roundsMade = roundsMade;
  }

  /** Gives the file's name, once it is complete. */
  public CompletableFuture<String> add() {
    Request request =
        new Request(roundsMade.getAsLong() + ROUNDS_BEHIND, new CompletableFuture<>());
    waiting.add(request);
    return request.path();
  }

  boolean isEmpty() {
    return waiting.isEmpty();
  }

  /** Takes one that is due at the end of this round, if there is any. */
  @Nullable CompletableFuture<String> endRound() {
    roundsDelivered++;
    Request first = waiting.peek();
    return first != null && first.round() <= roundsDelivered ? waiting.remove().path() : null;
  }
}
