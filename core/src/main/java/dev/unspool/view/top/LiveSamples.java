package dev.unspool.view.top;

import dev.unspool.analysis.Aggregator;
import dev.unspool.analysis.BranchLog;
import dev.unspool.analysis.EventMetrics;
import dev.unspool.analysis.KernelNotes;
import dev.unspool.base.Failure;
import dev.unspool.base.Figures;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.input.SearchPaths;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.pipeline.InputMode;
import dev.unspool.pipeline.KernelListener;
import dev.unspool.pipeline.Sample;
import dev.unspool.process.Task;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.BranchCounts;
import dev.unspool.profile.FadingProfile;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Metric;
import dev.unspool.profile.MissingFiles;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import dev.unspool.profile.Pruning;
import dev.unspool.profile.StackHealth;
import dev.unspool.record.Monitor;
import dev.unspool.record.Recorder;
import dev.unspool.record.Settings;
import dev.unspool.record.store.SwitchRequests;
import dev.unspool.symbol.Symbolizer;
import dev.unspool.view.annotate.Sources;
import dev.unspool.view.browser.BrowsedProfile;
import dev.unspool.view.browser.LiveProfile;
import dev.unspool.view.stacks.MissingWarning;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The profile of {@code top}. A recorder runs on a thread of its own and adds up the samples of one
 * interval; the viewer's thread takes those, and alone names and shows them.
 */
public final class LiveSamples implements LiveProfile, AutoCloseable {
  /** Names are kept for so many pictures. Then the frames that have faded are dropped. */
  private static final int NAMES_KEPT = 16;

  private static final int MOST_NOTES = 20;
  private static final long MILLISECOND = 1_000_000;

  /**
   * How the pictures are made.
   *
   * @param zeroes each has only the samples since the last
   * @param namer names a table's frames
   */
  public record Options(
      long intervalMillis,
      boolean zeroes,
      Pruning pruning,
      Function<Aggregate, Names> namer,
      Sources sources,
      SearchPaths places) {}

  private record Started(Header header, SwitchRequests requests) {}

  private final Options options;
  private final Binaries binaries;
  private final Symbolizer symbolizer;
  private final CompletableFuture<Started> started = new CompletableFuture<>();
  private final CompletableFuture<@Nullable Void> stop = new CompletableFuture<>();
  private final CompletableFuture<@Nullable Void> ended = new CompletableFuture<>();
  private final List<Metric> metrics;
  private final FadingProfile fading;
  private FrameTable frames;
  private @Nullable Names names;
  private int pictures;
  private long taken = System.nanoTime();
  private boolean zeroes;
  private String status = "";

  // Guarded by this object's lock.
  private final Set<String> notes = new LinkedHashSet<>();
  private Aggregator fresh;
  private long lost;

  /** Returns once sampling has begun, or fails as a recorder does. */
  public LiveSamples(Settings settings, Options options) {
    this.options = options;
    zeroes = options.zeroes();
    symbolizer = new Symbolizer(options.places().liveFinder());
    binaries = new Binaries(symbolizer.finder());
    frames = new FrameTable(binaries);
    fading = new FadingProfile(frames);
    fresh = new Aggregator(new FrameTable(binaries), Aggregator.Detail.STACKS);
    Thread.ofPlatform().name("recorder").daemon().start(() -> record(settings));
    var _ = join(CompletableFuture.anyOf(started, ended));
    metrics = new EventMetrics().all(started.join().header());
    taken = System.nanoTime();
  }

  private void record(Settings settings) {
    KernelListener kernel =
        new KernelNotes(symbolizer, options.places().kallsyms(), options.places().vmlinux());
    Monitor monitor =
        new Monitor() {
          @Override
          public KernelListener kernel() {
            return kernel;
          }

          @Override
          public void started(Header header, SwitchRequests requests) {
            started.complete(new Started(header, requests));
          }

          @Override
          public void sample(Sample sample) {
            add(sample);
          }

          @Override
          public void other(RawRecord record, Task task) {
            if (record.type() == RecordType.LOST) {
              addLost(record.body().skip(Long.BYTES).u64());
            }
          }
        };
    try (Recorder recorder = new Recorder(settings, this::note)) {
      recorder.watch(monitor, binaries, stop);
      ended.complete(null);
    } catch (RuntimeException | Error problem) {
      ended.completeExceptionally(problem);
    }
  }

  private synchronized void add(Sample sample) {
    fresh.sample(sample);
  }

  private synchronized void addLost(long samples) {
    lost += samples;
  }

  private synchronized void note(String warning) {
    if (notes.size() < MOST_NOTES) {
      notes.add(warning);
    }
  }

  /** What the recorder has had to say. */
  public synchronized List<String> notes() {
    return List.copyOf(notes);
  }

  /** The first picture comes early. */
  @Override
  public long millisLeft() {
    long interval =
        pictures <= 1 ? Math.min(500, options.intervalMillis()) : options.intervalMillis();
    return interval - (System.nanoTime() - taken) / MILLISECOND;
  }

  @Override
  public BrowsedProfile next() {
    Aggregator latest;
    long lostSoFar;
    synchronized (this) {
      latest = fresh;
      lostSoFar = lost;
      fresh = new Aggregator(new FrameTable(binaries), Aggregator.Detail.STACKS);
    }
    StackHealth health = latest.health(InputMode.LIVE);
    long now = System.nanoTime();
    long rate = Math.round(1e9 * (double) health.total().samples() / (double) (now - taken));
    status =
        Figures.count(rate)
            + "/s"
            + (lostSoFar == 0 ? "" : ", " + Figures.count(lostSoFar) + " lost");
    taken = now;

    if (++pictures % NAMES_KEPT == 0 || lacksGeneratedNames()) {
      frames = new FrameTable(binaries);
      symbolizer.forgetPerfMaps();
      names = null;
    }
    if (zeroes) {
      fading.clear();
    }
    Profile profile = fading.step(latest.profile(), frames, metrics);
    Aggregate whole =
        new Aggregate(
            "top", metrics, profile, new BranchCounts(), symbolizer, health.of(profile), lostSoFar);
    Names shown = names != null ? names : options.namer().apply(whole);
    names = shown;
    Aggregate aggregate = whole.with(options.pruning().of(profile, shown));
    return new BrowsedProfile(
        aggregate,
        shown,
        List.of(),
        new BranchLog(frames),
        options.sources(),
        () ->
            Stream.concat(
                    notes().stream(),
                    MissingWarning.of(new MissingFiles(profile, symbolizer, Map.of())).stream())
                .toList(),
        out -> metrics.forEach(metric -> out.name(metric.name()).put('\n')));
  }

  /** A runtime may have added them to its perf map since that was read. */
  private boolean lacksGeneratedNames() {
    for (int frame = 0; names != null && frame < frames.size(); frame++) {
      if (frames.binary(frame).kind() == Binary.Kind.JIT && names.of(frame).symbol() == null) {
        return true;
      }
    }
    return false;
  }

  @Override
  public String status() {
    return status;
  }

  @Override
  public boolean toggleZeroing() {
    zeroes = !zeroes;
    return zeroes;
  }

  @Override
  public String save() {
    Object path = join(CompletableFuture.anyOf(started.join().requests().add(), ended));
    return path == null ? "sampling has ended" : "wrote " + path;
  }

  @Override
  public boolean hasEnded() {
    return ended.isDone();
  }

  /** Any thread may call this. */
  public void stop() {
    stop.complete(null);
  }

  /** Waits until the next picture is due. False if sampling ends first. */
  public boolean awaitNext() {
    long millis = options.intervalMillis() - (System.nanoTime() - taken) / MILLISECOND;
    var _ = join(ended.copy().completeOnTimeout(null, Math.max(0, millis), TimeUnit.MILLISECONDS));
    return !hasEnded();
  }

  /** Throws what has ended the recorder, if that failed. */
  @Override
  public void close() {
    stop();
    var _ = join(ended);
  }

  private static @Nullable Object join(CompletableFuture<?> future) {
    try {
      return future.join();
    } catch (CompletionException failed) {
      if (failed.getCause() instanceof Error error) {
        throw error;
      }
      throw failed.getCause() instanceof Failure failure ? failure : failed;
    }
  }
}
