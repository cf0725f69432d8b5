package dev.unspool;

import dev.unspool.analysis.Analysis;
import dev.unspool.analysis.EventMetrics;
import dev.unspool.input.Input;
import dev.unspool.input.Recorded;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.profile.CoreTypes;
import dev.unspool.profile.Metric;
import dev.unspool.symbol.demangle.Demangler;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/**
 * A perf.data file or directory, compressed or not, or an archive of one. It holds no open file:
 * each pass reads the recording anew, and several threads may make passes at once.
 */
public final class Recording {
  private final Path path;
  private final Options options;
  private final List<Event> events;

  private Recording(Path path, Options options) {
    this.path = path;
    this.options = options;
    try (Recorded input = inputAt(path, options)) {
      events = metricsOf(input).stream().distinct().map(Event::new).toList();
    }
  }

  /**
   * Opens a recording with the default options.
   *
   * @throws IOException if it cannot be read, or is no recording
   */
  public static Recording open(Path path) throws IOException {
    return open(path, Options.defaults());
  }

  /**
   * Opens a recording.
   *
   * @throws IOException if it cannot be read, or is no recording
   */
  public static Recording open(Path path, Options options) throws IOException {
    if (Files.exists(path) && !Files.isRegularFile(path) && !Files.isDirectory(path)) {
      throw new IOException("cannot read " + path + ": a recording must be a file or a directory");
    }
    return Faults.checked(() -> new Recording(path, options));
  }

  private static Recorded inputAt(Path path, Options options) {
    return Input.openRecording(Options.nameOf(path), options.existingPlaces());
  }

  /** For each recorded event. */
  private static List<Metric> metricsOf(Recorded input) {
    List<Metric> recorded = new EventMetrics().all(input.analysis().header());
    return CoreTypes.wholes(recorded, recorded);
  }

  /** Returns its events, in the order in which they were recorded. */
  public List<Event> events() {
    return events;
  }

  /**
   * Passes each sample to an action, in order of time and on this thread. An exception from the
   * action ends the pass and is thrown on. Memory does not grow with the number of samples.
   *
   * @throws IOException if the recording can no longer be read
   */
  public void forEach(Consumer<? super Sample> action) throws IOException {
    options.warn(
        Faults.checked(
            () -> {
              try (Recorded input = inputAt(path, options)) {
                return pass(input, action);
              }
            }));
  }

  private List<String> pass(Recorded input, Consumer<? super Sample> action) {
    Analysis analysis = input.analysis();
    FrameCache cache = new FrameCache(analysis.names(Demangler.Form.NAME, options.hasInlines()));
    List<Event> met = new ArrayList<>(); // a file that was piped may bring events late
    SampleSink sink =
        sample -> {
          if (met.size() <= sample.event().index()) {
            met.clear();
            metricsOf(input).forEach(metric -> met.add(new Event(metric)));
          }
          Event event = met.get(sample.event().index());
          Sample named = new Sample(sample, event, analysis.frames(), cache);
          Faults.heedInterrupt();
          action.accept(named);
        };
    input.run(options.stacks(), SampleFilter.ALL, sink, _ -> {});
    List<String> warnings = new ArrayList<>(input.warnings());
    warnings.addAll(analysis.symbolizer().debugWarnings());
    return warnings;
  }

  /**
   * Adds up its samples, which is far quicker than a pass of {@link #forEach}.
   *
   * @throws IOException if the recording can no longer be read
   */
  public Profile profile() throws IOException {
    return Profile.read(path, options);
  }

  @Override
  public String toString() {
    return path.toString();
  }
}
