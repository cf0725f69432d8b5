package dev.unspool;

import dev.unspool.process.Task;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The samples of a {@link Profile} that agree in event, host, thread name, frames and end. Stacks
 * are equal if all that they tell is.
 */
public final class CallStack {
  record Key(Event event, String host, String comm, End end, List<Frame> frames) {
    static Key of(dev.unspool.profile.Profile.Labels labels, List<Frame> frames) {
      Task task = labels.task();
      return new Key(
          new Event(labels.metric()), task.host(), task.comm(), End.of(labels.end()), frames);
    }
  }

  private final Key key;
  private final long samples;
  private final long weight;

  CallStack(Key key, long samples, long weight) {
    this.key = key;
    this.samples = samples;
    this.weight = weight;
  }

  CallStack plus(CallStack other) {
    return new CallStack(key, samples + other.samples, weight + other.weight);
  }

  /** Returns what was sampled. */
  public Event event() {
    return key.event;
  }

  /** Returns the name of the machine; empty if it is not known. */
  public String host() {
    return key.host;
  }

  /** Returns the name of the threads, or {@code [unknown]}. */
  public String comm() {
    return key.comm;
  }

  /** Returns the frames, the innermost first. There is at least one. */
  public List<Frame> frames() {
    return key.frames;
  }

  /** Returns why it ends where it does. */
  public End end() {
    return key.end;
  }

  /** Returns the number of samples. */
  public long samples() {
    return samples;
  }

  /** Returns the sum of their weights, in the event's unit. */
  public long weight() {
    return weight;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CallStack stack
        && key.equals(stack.key)
        && samples == stack.samples
        && weight == stack.weight;
  }

  @Override
  public int hashCode() {
    return key.hashCode();
  }

  @Override
  public String toString() {
    return weight + " " + key.event + " " + key.frames;
  }
}
