package dev.unspool;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.input.SearchPaths;
import dev.unspool.linux.Launch;
import dev.unspool.record.Settings;
import dev.unspool.record.Stopping;
import dev.unspool.record.capture.Capture;
import dev.unspool.record.capture.Target;
import dev.unspool.record.event.Branches;
import dev.unspool.record.event.CallGraph;
import dev.unspool.record.event.Sampling;
import dev.unspool.record.store.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Records with whole stacks, as {@code unspool record -g} does. Each {@code with} method gives a
 * changed copy. It calls into Linux, so the JVM needs {@code --enable-native-access}; it leaves the
 * JVM's signals alone.
 */
public final class Recorder {
  /** How a recording went. */
  public static final class Result {
    private final Path path;
    private final dev.unspool.record.Result inner;
    private final List<String> warnings;

    private Result(Path path, dev.unspool.record.Result inner, List<String> warnings) {
      this.path = path;
      this.inner = inner;
      this.warnings = List.copyOf(warnings);
    }

    /**
     * Returns the file that was written, which has another name if a recorder was using that one.
     */
    public Path path() {
      return path;
    }

    /** Returns the command's status as a shell reports it; 0 for a process that was attached to. */
    public int exitStatus() {
      return inner.status();
    }

    /** Returns the number of samples in the file. */
    public long samples() {
      return inner.tally().samples();
    }

    /** Returns the number of samples that were lost to overload. */
    public long lostSamples() {
      return inner.losses().samples();
    }

    /** Returns what the recording lacks, such as the kernel's frames, in words for users. */
    public List<String> warnings() {
      return warnings;
    }
  }

  private static final List<Integer> STANDARD_STREAMS = List.of(0, 1, 2);

  private final List<String> events;
  private final int frequency;

  /** Makes one that samples cycles, or the CPU's clock where there are none, at 999 Hz. */
  public Recorder() {
    this(List.of(), 0);
  }

  private Recorder(List<String> events, int frequency) {
    this.events = events;
    this.frequency = frequency;
  }

  /**
   * Samples these events instead. They are in perf's syntax, and their terms set rates, depths and
   * branch stacks, as in {@code page-faults/period=100,max-stack=3/}.
   */
  public Recorder withEvents(String... specifications) {
    return new Recorder(List.of(specifications), frequency);
  }

  /**
   * Takes so many samples a second of each event that has no rate of its own.
   *
   * @throws IllegalArgumentException unless {@code hertz} is positive
   */
  public Recorder withFrequency(int hertz) {
    if (hertz <= 0) {
      throw new IllegalArgumentException("a frequency of " + hertz + " Hz");
    }
    return new Recorder(events, hertz);
  }

  /**
   * Runs a command and records it, with all that it starts, until it ends. It has this process's
   * environment, working directory and standard streams.
   *
   * @throws IOException if the kernel refuses, or the command or the file cannot be made
   * @throws InterruptedException once the command has been sent SIGTERM and the file completed. A
   *     command that outlasts the signal by a second is left running
   * @throws IllegalArgumentException if the command is empty, or holds a null character
   */
  public Result record(List<String> command, Path output) throws IOException, InterruptedException {
    if (command.isEmpty()) {
      throw new IllegalArgumentException("an empty command");
    } else if (String.join("", command).indexOf('\0') >= 0) {
      throw new IllegalArgumentException("a command with a null character");
    }
    List<String> variables = System.getenv().entrySet().stream().map(Object::toString).toList();
    Launch launch = new Launch(List.copyOf(command), variables, STANDARD_STREAMS, 0, 0);
    return record(new Target.Command(), launch, 0, output);
  }

  /**
   * Records a running process, with all that it starts, for some time or until it ends.
   *
   * @throws IOException if the kernel refuses, or the file cannot be made
   * @throws InterruptedException once the file has been completed
   * @throws IllegalArgumentException unless the duration is positive
   */
  public Result record(ProcessHandle process, Duration duration, Path output)
      throws IOException, InterruptedException {
    if (!duration.isPositive()) {
      throw new IllegalArgumentException("a duration of " + duration);
    }
    Target target = new Target.Tasks(List.of((int) process.pid()), List.of(), Target.Tasks.NO_USER);
    return record(target, null, Math.max(1, TimeUnit.MILLISECONDS.convert(duration)), output);
  }

  /** On a thread of its own, since an interrupt would close the file under it. */
  private Result record(Target target, @Nullable Launch launch, long millis, Path output)
      throws IOException, InterruptedException {
    List<String> warnings = new CopyOnWriteArrayList<>();
    var recorder = new dev.unspool.record.Recorder(settings(target, millis, output), warnings::add);
    CompletableFuture<Boolean> stop = new CompletableFuture<>();
    var result = Faults.onOwnThread(() -> recorder.runAsGuest(launch, stop));
    try {
      dev.unspool.record.Result done = result.get();
      boolean isMoved = !done.path().equals(Options.nameOf(output));
      return new Result(isMoved ? Text.path(done.path()) : output, done, warnings);
    } catch (InterruptedException interrupt) {
      var _ =
          Faults.onOwnThread(() -> stop.complete(true)); // which waits, and so could be interrupted
      var _ = result.handle((_, _) -> true).join();
      throw interrupt;
    } catch (ExecutionException failed) {
      if (failed.getCause() instanceof Failure failure) {
        throw new IOException(failure.message(), failed);
      }
      throw new CompletionException(failed);
    }
  }

  private Settings settings(Target target, long millis, Path output) {
    Storage storage =
        new Storage(
            Options.nameOf(output),
            0,
            true,
            SearchPaths.usualCache(System::getenv),
            Storage.Rotation.NONE,
            Storage.Window.NONE,
            0,
            "unspool",
            List.of("unspool"));
    Sampling sampling = Sampling.of(events, frequency, CallGraph.DWARF, Branches.NONE);
    return new Settings(
        sampling,
        target,
        true,
        Stopping.USUAL,
        new Capture.Schedule(0, millis),
        0,
        true,
        true,
        storage);
  }
}
