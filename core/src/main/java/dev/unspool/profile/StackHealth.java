package dev.unspool.profile;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.base.Lazy;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** How the stacks of a profile end, how their frames were found, and where the cut ones stop. */
public final class StackHealth {
  private static final End[] ENDS = End.values();

  /** The counts of one metric, or of all. */
  public final class Tally {
    private final IntArrayList rows = new IntArrayList();
    private final long[] ends = new long[ENDS.length];
    private final long[] periods = new long[ENDS.length];
    private final Lazy<long[]> origins = new Lazy<>(this::countOrigins);
    private long samples;

    public long samples() {
      return samples;
    }

    public long stacks(End end) {
      return ends[end.ordinal()];
    }

    /** The weight of the stacks that end in one of these ways. It has a meaning for one metric. */
    public long period(Predicate<End> isChosen) {
      long period = 0;
      for (End end : ENDS) {
        period += isChosen.test(end) ? periods[end.ordinal()] : 0;
      }
      return period;
    }

    public long frames(Origin origin) {
      return origins.get()[origin.ordinal()];
    }

    public long frames() {
      long frames = 0;
      for (long count : origins.get()) {
        frames += count;
      }
      return frames;
    }

    private void add(int row, End end, long count) {
      rows.add(row);
      samples += count;
      ends[end.ordinal()] += count;
      periods[end.ordinal()] += profile.period(row);
    }

    /** Gives each stack the samples of all that it calls, so that a frame is visited once. */
    private long[] countOrigins() {
      StackTree stacks = profile.stacks();
      long[] origins = new long[Origin.values().length];
      long[] passing =
          new long[rows.isEmpty() ? 0 : stacks.size() + 1]; // the first is the empty stack's
      for (int row : rows.toArray()) {
        passing[profile.stack(row) + 1] += profile.samples(row);
      }
      for (int stack = passing.length - 2; stack >= 0; stack--) {
        passing[stacks.caller(stack) + 1] += passing[stack + 1];
        origins[profile.frames().origin(stacks.frame(stack)).ordinal()] += passing[stack + 1];
      }
      return origins;
    }
  }

  /**
   * The user stacks that the kernel made. Those of other tools are taken on trust.
   *
   * @param broken in which the sampled function has no caller that is code
   * @param limited that have just the depth at which the kernel stops by default
   */
  public record Chains(long all, long broken, long limited) {}

  /**
   * The dumps that stacks have outrun.
   *
   * @param areShort most hold less: the kernel's copy stops at a page that is not present
   * @param size the bytes that were asked for; 0 if the dumps were not stored
   * @param wereStored unwound from a file, and so without joins and generated code
   */
  public record Dumps(boolean areShort, int size, boolean wereStored) {}

  /** So many stacks end for one reason with one frame of the {@link FrameTable}. */
  public record Cut(End end, int frame, long stacks) {}

  private final Profile profile;
  private final Chains chains;
  private final Dumps dumps;
  private final Tally total = new Tally();
  private final List<Tally> tallies = new ArrayList<>();
  private long unwound;
  private long cut;

  /** For stacks that came ready-made. */
  StackHealth(Profile profile) {
    this(profile, new Chains(0, 0, 0), new Dumps(false, 0, false));
  }

  public StackHealth(Profile profile, Chains chains, Dumps dumps) {
    this.profile = profile;
    this.chains = chains;
    this.dumps = dumps;
    for (int row = 0; row < profile.rowCount(); row++) {
      if (profile.frames().binary(profile.leaf(row)).isNotSampled()) {
        continue;
      }
      Profile.Labels labels = profile.labels(row);
      long count = profile.samples(row);
      total.add(row, labels.end(), count);
      of(labels.metric()).add(row, labels.end(), count);
      unwound += labels.unwound() ? count : 0;
      cut += labels.end().isCut() ? count : 0;
    }
  }

  /** That of another profile of the same input. */
  public StackHealth of(Profile other) {
    return new StackHealth(other, chains, dumps);
  }

  public Tally of(Metric metric) {
    while (tallies.size() <= metric.index()) {
      tallies.add(new Tally());
    }
    return tallies.get(metric.index());
  }

  public Tally total() {
    return total;
  }

  /** The stacks that unspool made, now or while recording. */
  public long unwound() {
    return unwound;
  }

  public long cut() {
    return cut;
  }

  /** The largest share of any metric's weight that lies in cut stacks. */
  public double cutWeight() {
    double largest = 0;
    for (Tally tally : tallies) {
      largest =
          Math.max(
              largest,
              (double) tally.period(End::isCut) / (double) Math.max(1, tally.period(_ -> true)));
    }
    return largest;
  }

  public Chains chains() {
    return chains;
  }

  public Dumps dumps() {
    return dumps;
  }

  public List<Cut> cuts() {
    Map<Long, Cut> cuts = new LinkedHashMap<>();
    for (int row : total.rows.toArray()) {
      End end = profile.labels(row).end();
      if (end.isCut()) {
        int last = profile.outermost(row);
        cuts.merge(
            (long) last << 8 | end.ordinal(),
            new Cut(end, last, profile.samples(row)),
            (a, b) -> new Cut(a.end, a.frame, a.stacks + b.stacks));
      }
    }
    return List.copyOf(cuts.values());
  }
}
