package dev.unspool.record;

import dev.unspool.elf.Binaries;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.linux.Launch;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.record.capture.Capture;
import dev.unspool.record.store.OutputFile;
import dev.unspool.record.store.OutputName;
import dev.unspool.record.store.Store;
import dev.unspool.record.store.SwitchRequests;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Makes a recording. All that can be refused is tried before the command is started. Until it is
 * closed, no other recorder takes the file's name.
 */
public final class Recorder implements AutoCloseable {
  private final OutputName name;
  private final Settings settings;
  private final Control control;
  private final Consumer<String> warnings;

  public Recorder(Settings settings, Consumer<String> warnings) {
    this(settings, Control.none(), warnings);
  }

  /** It closes {@code control}. Any delay is that of the settings. */
  public Recorder(Settings settings, Control control, Consumer<String> warnings) {
    this.control = control;
    this.settings = settings;
    this.warnings = warnings;
    name = new OutputName(settings.storage().path(), warnings);
  }

  @Override
  public void close() {
    name.close();
    control.close();
  }

  public Settings settings() {
    return settings;
  }

  /** Binaries for a recorder, which supplies the files that it sees mapped. */
  public static Binaries liveBinaries() {
    return new Binaries(BinaryFinder.local());
  }

  /**
   * Records until the command or the target ends, the time is up, or a signal asks for the end.
   *
   * @param command may be null unless it is the target
   * @param observer sees each record and each unwound sample, after the file has
   * @param binaries from {@link #liveBinaries}
   */
  public Result run(@Nullable Launch command, SampleSink observer, Binaries binaries) {
    return run(command, observer.and(new HeapTrimmer()), _ -> {}, binaries, null);
  }

  /** Samples a running target until that ends or {@code stop} completes. Signals are left alone. */
  public void watch(Monitor monitor, Binaries binaries, CompletionStage<?> stop) {
    var _ = run(null, new HeapTrimmer(), monitor, binaries, stop);
  }

  /** The same within another program, whose signals and heap are left alone. */
  public Result runAsGuest(@Nullable Launch command, CompletionStage<?> stop) {
    try (name) {
      return run(command, _ -> {}, _ -> {}, liveBinaries(), stop);
    }
  }

  private Result run(
      @Nullable Launch command,
      SampleSink observer,
      Monitor monitor,
      Binaries binaries,
      @Nullable CompletionStage<?> stop) {
    try (Workload workload = new Workload();
        Capture capture = new SourceChoice(settings, warnings).open(command, workload);
        OutputFile file =
            settings.storage().window().isRecording()
                ? OutputFile.create(settings.storage(), name)
                : null) {
      if (!settings.storage().window().isRecording()) {
        capture.stayPrompt(); // top shows the samples as they come
      }
      Store.Place place = new Store.Place(name, file, new SwitchRequests(capture::hurry));
      return new Session(settings, capture, workload, place, warnings)
          .run(command, control, observer, monitor, binaries, stop);
    }
  }
}
