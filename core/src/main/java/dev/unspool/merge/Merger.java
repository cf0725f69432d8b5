package dev.unspool.merge;

import static dev.unspool.profile.AggregateBuilder.NONE;

import dev.unspool.base.Failure;
import dev.unspool.perfdata.Event;
import dev.unspool.process.Task;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.BranchCounts;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Paths;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.symbol.Symbolizer;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Adds up aggregates. It keeps nothing of one but what is new in it. */
public final class Merger {
  /**
   * What is kept.
   *
   * @param spansMachines take a build id and an address for the whole identity of a frame
   * @param withNames look up the names that could be looked up later too
   */
  public record Options(boolean spansMachines, boolean withNames, boolean withInlines) {}

  private final Symbolizer symbolizer;
  private final MergedLocations locations;
  private final MergedProfile sums;
  private long lostSamples;

  /** Files are looked for where {@code symbolizer} would look. */
  public Merger(Options options, Symbolizer symbolizer) {
    this.symbolizer = symbolizer;
    locations = new MergedLocations(options, symbolizer.blank());
    sums = new MergedProfile(new BranchCounts(locations.ownFrames));
  }

  /** Keeps the names of hosts and threads, and forgets their ids. */
  public void add(Aggregate input) {
    add(input, task -> new Task(0, NONE, NONE, task.comm(), task.host()));
  }

  /** {@code kept} gives what is to be kept of a thread. */
  public void add(Aggregate input, UnaryOperator<Task> kept) {
    String excess = excessOf(input);
    if (excess != null) {
      throw new Failure(excess);
    }
    new Addition(input, kept).run();
    lostSamples += input.lostSamples();
  }

  /** Says which total this input would take past its limit, if any. */
  public @Nullable String excessOf(Aggregate input) {
    Event event = sums.overflowingIn(input.profile());
    return event == null ? null : "the total of " + event.name() + " is past the limit of 63 bits";
  }

  /** Its events, frames and rows are in an order that follows from their content alone. */
  public Aggregate result(String title) {
    AggregateBuilder builder = new AggregateBuilder(title, symbolizer.blank());
    new CanonicalOrder(locations.all(), sums, builder).fill();
    builder.lost(lostSamples);
    return builder.build();
  }

  /** Translates the numbers of one input into those of the sums. */
  private final class Addition {
    private final Aggregate input;
    private final UnaryOperator<Task> kept;
    private final Profile profile;
    private final FrameTable frames;
    private final MergedLocations.OfInput found;
    private final Paths paths;

    Addition(Aggregate input, UnaryOperator<Task> kept) {
      this.input = input;
      this.kept = kept;
      profile = input.profile();
      frames = input.frames();
      found = locations.new OfInput(input);
      paths = new Paths(profile, (path, frame) -> sums.stacks.push(path, frameOf(frame)));
    }

    void run() {
      int[] labels = profile.allLabels().stream().mapToInt(this::labelsOf).toArray();
      for (int row = 0; row < profile.rowCount(); row++) {
        sums.addSamples(
            labels[profile.labelsNumber(row)],
            frameOf(profile.leaf(row)),
            paths.ofStack(StackTree.EMPTY, profile.stack(row)),
            profile.samples(row),
            profile.period(row));
      }
      List<Event> events = input.header().events().all();
      sums.branches.addAll(
          input.branches(), event -> sums.measureOf(events.get(event)), this::frameOf);
    }

    private int labelsOf(Profile.Labels labels) {
      Task task = kept.apply(labels.task());
      return sums.numberOf(
          new MergedProfile.Labels(
              sums.measureOf(labels.event()),
              task.host(),
              task.comm(),
              task.pid(),
              task.tid(),
              labels.end(),
              labels.unwound()));
    }

    private int frameOf(int frame) {
      return sums.frames.intern(found.of(frame).number, frames.origin(frame).ordinal());
    }
  }
}
