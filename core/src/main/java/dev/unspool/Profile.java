package dev.unspool;

import dev.unspool.base.Lazy;
import dev.unspool.base.WholeFile;
import dev.unspool.exchange.pprof.PprofWriter;
import dev.unspool.input.AggregateOptions;
import dev.unspool.input.Input;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.BranchCounts;
import dev.unspool.profile.Coarsening;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Names;
import dev.unspool.profile.Pruning;
import dev.unspool.profile.Selection;
import dev.unspool.profile.StackTree;
import dev.unspool.symbol.demangle.Demangler;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/**
 * Samples, added up by their stacks. Frames are named when they are first needed, so the binaries
 * must stay where they are for as long as the profile is used.
 *
 * <p>A profile also holds the branch counts from which {@code unspool fdo} works. Merging and
 * writing keep them; the methods that choose or change stacks leave them out.
 */
public final class Profile {
  private final Aggregate aggregate;
  private final boolean hasInlines;
  private final Lazy<Map<Event, Long>> weights = new Lazy<>(this::addWeights);

  Profile(Aggregate aggregate, boolean hasInlines) {
    this.aggregate = aggregate;
    this.hasInlines = hasInlines;
  }

  /**
   * Reads an input with the default options.
   *
   * @throws IOException if it cannot be read
   */
  public static Profile read(Path path) throws IOException {
    return read(path, Options.defaults());
  }

  /**
   * Reads a recording, an archive, a merged profile, a pprof profile, folded stacks or the text of
   * {@code perf script}, compressed or not.
   *
   * @throws IOException if it cannot be read
   */
  public static Profile read(Path path, Options options) throws IOException {
    return Faults.checked(() -> load(path, options));
  }

  private static Profile load(Path path, Options options) {
    AggregateOptions request =
        new AggregateOptions(
            options.stacks(), Selection.ALL, Set.of(AggregateOptions.Extra.BRANCHES));
    try (Input input = Input.open(Options.nameOf(path), options.existingPlaces())) {
      input.check();
      Aggregate aggregate = input.read(request, _ -> Faults.heedInterrupt());
      Faults.heedInterrupt();
      options.warn(input.warnings());
      return new Profile(aggregate, options.hasInlines());
    }
  }

  /** Returns the events that have samples. */
  public List<Event> events() {
    return aggregate.sampledMetrics().stream().map(Event::new).distinct().toList();
  }

  /** Returns the sum of an event's weights; 0 if it has no samples. */
  public long weight(Event event) {
    return weights.get().getOrDefault(event, 0L);
  }

  private Map<Event, Long> addWeights() {
    Map<Event, Long> sums = new HashMap<>();
    for (Metric metric : aggregate.sampledMetrics()) {
      sums.merge(new Event(metric), rows().weightOf(metric).period(), Long::sum);
    }
    return sums;
  }

  /** Returns the number of samples that were lost while recording, and so are in no stack. */
  public long lostSamples() {
    return aggregate.lostSamples();
  }

  /** Returns the stacks of each of the {@link #events} in turn, the heaviest first. */
  public List<CallStack> stacks() {
    List<Event> events = events();
    List<CallStack> stacks = new ArrayList<>(sums(keys()).values());
    stacks.sort(
        Comparator.comparingInt((CallStack stack) -> events.indexOf(stack.event()))
            .thenComparingLong(stack -> -stack.weight()));
    return List.copyOf(stacks);
  }

  /** Returns a profile of those {@link #stacks} that pass a test. */
  public Profile filter(Predicate<? super CallStack> test) {
    List<CallStack.Key> keys = keys();
    Set<CallStack.Key> chosen = new HashSet<>();
    sums(keys).entrySet().stream()
        .filter(sum -> test.test(sum.getValue()))
        .forEach(sum -> chosen.add(sum.getKey()));
    return derived(_ -> rows().only(row -> chosen.contains(keys.get(row))));
  }

  /**
   * Returns a profile without the frames in whose function, source file or binary a pattern is
   * found. Their callers get their weight, and a stack with nothing left is called {@code
   * [hidden]}.
   */
  public Profile hide(Pattern pattern) {
    return derived(names -> Pruning.hiding(pattern).of(rows(), names));
  }

  /** Returns a profile without addresses, files and lines, so that stacks differ by function. */
  public Profile byFunction() {
    return derived(names -> Coarsening.of(rows(), names));
  }

  /**
   * Writes it as {@code unspool merge} would: in pprof's format, to a file that appears whole or
   * not at all and that only its owner may read.
   *
   * @throws IOException if the file cannot be written
   * @throws ArithmeticException if an event's weight does not fit a {@code long}
   */
  public void write(Path path) throws IOException {
    Aggregate merged = new Merger().add(this).profile().aggregate;
    try {
      var _ =
          Faults.sheltered(
              () -> {
                WholeFile.write(
                    Options.nameOf(path),
                    out -> PprofWriter.write(merged, Demangler.Form.NAME, out));
                return path;
              });
    } catch (UncheckedIOException problem) {
      throw Objects.requireNonNull(problem.getCause());
    }
  }

  private dev.unspool.profile.Profile rows() {
    return aggregate.profile();
  }

  /** Profiles that derive from one another share their table of frames, which this guards. */
  <T> T locked(Function<Aggregate, T> work) {
    return Faults.sheltered(
        () -> {
          synchronized (aggregate.frames()) {
            return work.apply(aggregate);
          }
        });
  }

  private Names names() {
    return aggregate.names(Demangler.Form.NAME, hasInlines);
  }

  private Profile derived(Function<Names, dev.unspool.profile.Profile> change) {
    BranchCounts none = new BranchCounts();
    return new Profile(locked(all -> all.with(change.apply(names())).with(none)), hasInlines);
  }

  /** One for each row. */
  private List<CallStack.Key> keys() {
    return locked(
        _ -> {
          FrameCache cache = new FrameCache(names());
          List<CallStack.Key> keys = new ArrayList<>();
          for (int row = 0; row < rows().rowCount(); row++) {
            keys.add(CallStack.Key.of(rows().labels(row), framesOf(row, cache)));
          }
          return keys;
        });
  }

  private List<Frame> framesOf(int row, FrameCache cache) {
    StackTree tree = rows().stacks();
    List<Frame> frames = new ArrayList<>();
    for (int at = rows().stack(row); at != StackTree.EMPTY; at = tree.caller(at)) {
      frames.addAll(cache.of(tree.frame(at)));
    }
    return List.copyOf(frames.isEmpty() ? cache.of(rows().leaf(row)) : frames);
  }

  private Map<CallStack.Key, CallStack> sums(List<CallStack.Key> keys) {
    Map<CallStack.Key, CallStack> sums = new LinkedHashMap<>();
    for (int row = 0; row < keys.size(); row++) {
      CallStack stack = new CallStack(keys.get(row), rows().samples(row), rows().period(row));
      sums.merge(keys.get(row), stack, CallStack::plus);
    }
    return sums;
  }
}
