package dev.unspool.record;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.linux.Descriptor;
import dev.unspool.linux.Poll;
import dev.unspool.linux.SystemError;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns events on and off: after the delay of {@code -D}, and as {@code --control} is told. */
public final class Control implements AutoCloseable {
  /** The delay that only a command ends. */
  public static final long UNTIL_TOLD = -1;

  /** perf sends the NUL too, and its clients read five bytes. */
  private static final byte[] ACK = {'a', 'c', 'k', '\n', 0};

  /** Is called on the control's own thread. */
  public interface Listener {
    /** {@code event} is "" for all. False if there is none of that name. */
    boolean setEnabled(String event, boolean enabled);

    default void delayEnded() {}

    void stop();

    /** Completes a file of the recording. False if there is only one. */
    default boolean snapshot() {
      return false;
    }
  }

  public interface Listening extends AutoCloseable {
    @Override
    void close();
  }

  private final long delayMillis;
  private final @Nullable Descriptor commands;
  private final @Nullable Descriptor acks;
  private final Consumer<String> warnings;

  /** It closes the descriptors. {@code delayMillis} may be 0 or {@link #UNTIL_TOLD}. */
  public Control(
      long delayMillis,
      @Nullable Descriptor commands,
      @Nullable Descriptor acks,
      Consumer<String> warnings) {
    this.delayMillis = delayMillis;
    this.commands = commands;
    this.acks = acks;
    this.warnings = warnings;
  }

  /** One that does nothing. */
  public static Control none() {
    return new Control(0, null, null, _ -> {});
  }

  public boolean startsEnabled() {
    return delayMillis == 0;
  }

  public boolean takesCommands() {
    return commands != null;
  }

  /** Starts the delay, and obeys commands until the result is closed. */
  public Listening listen(Listener listener) {
    if (commands == null && delayMillis <= 0) {
      return () -> {};
    }
    try {
      Poll poll = new Poll(1);
      Thread thread =
          Thread.ofPlatform().name("control").daemon().start(() -> serve(poll, listener));
      return () -> {
        try (poll) {
          poll.wake();
          thread.join();
        } catch (InterruptedException problem) {
          throw new IllegalStateException(problem);
        }
      };
    } catch (SystemError error) {
      throw new Failure("cannot listen for commands: " + error.getMessage());
    }
  }

  private void serve(Poll poll, Listener listener) {
    long due = System.nanoTime() + delayMillis * 1_000_000;
    poll.watchInput(0, commands);
    for (boolean isDelayed = delayMillis > 0; !poll.wasWoken(); ) {
      long left = Math.ceilDiv(due - System.nanoTime(), 1_000_000);
      if (isDelayed && left <= 0) {
        listener.delayEnded();
        isDelayed = false;
      }
      poll.await(isDelayed ? (int) left : -1);
      if (commands != null && poll.isReady(0)) {
        byte[] bytes = commands.read();
        if (bytes.length == 0) {
          poll.watchInput(0, null); // its last writer has gone
        }
        // As with perf, the end of what was written ends a command too.
        for (String line : Text.decode(bytes).replace('\0', '\n').split("\n", -1)) {
          if (!line.isBlank()) {
            obey(line.strip(), listener);
          }
        }
      }
    }
  }

  /** Even what cannot be done is acknowledged, since the program would wait for ever. */
  private void obey(String line, Listener listener) {
    String[] words = line.split(" ", 2);
    String event = words.length > 1 ? words[1].strip() : "";
    switch (words[0]) {
      case "enable", "disable" -> {
        if (!listener.setEnabled(event, words[0].equals("enable"))) {
          warnings.accept("--control: there is no event '" + event + "' to switch");
        }
      }
      case "stop" -> listener.stop();
      case "snapshot" -> {
        if (!listener.snapshot()) {
          warnings.accept("--control: snapshot needs `record --switch-output`");
        }
      }
      case "ping" -> {}
      default ->
          warnings.accept(
              "--control: '" + line + "' is none of enable, disable, snapshot, stop and ping");
    }
    try {
      if (acks != null && Poll.hasRoom(acks, 0)) {
        acks.write(ACK);
      }
    } catch (SystemError _) {
      // Nobody waits for it.
    }
  }

  @Override
  public void close() {
    try (commands;
        acks) {}
  }
}
