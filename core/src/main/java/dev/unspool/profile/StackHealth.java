package dev.unspool.profile;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.PairIndex;
import dev.unspool.elf.Binaries;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Event;
import dev.unspool.pipeline.InputMode;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import dev.unspool.unwind.Frames;
import java.util.ArrayList;
import java.util.List;

/** Counts how stacks end, how their frames were found, and where the cut ones stop. */
public final class StackHealth implements SampleSink {
  private static final End[] ENDS = End.values();
  private static final int USUAL_KERNEL_LIMIT = 127;

  /** The counts of one event, or of all. */
  public static final class Tally {
    private final long[] ends = new long[ENDS.length];
    private final long[] origins = new long[Origin.values().length];
    private long samples;
    private long frames;

    public long samples() {
      return samples;
    }

    public long frames() {
      return frames;
    }

    public long stacks(End end) {
      return ends[end.ordinal()];
    }

    public long frames(Origin origin) {
      return origins[origin.ordinal()];
    }

    private void add(Sample sample) {
      samples++;
      ends[sample.end().ordinal()]++;
      frames += sample.depth();
      for (int frame = sample.first(); frame <= sample.last(); frame++) {
        origins[sample.frames().origin(frame).ordinal()]++;
      }
    }

    private void add(Tally other) {
      samples += other.samples;
      frames += other.frames;
      for (int i = 0; i < ends.length; i++) {
        ends[i] += other.ends[i];
      }
      for (int i = 0; i < origins.length; i++) {
        origins[i] += other.origins[i];
      }
    }
  }

  /**
   * The dumps that stacks have outrun.
   *
   * @param size the bytes that were asked for; 0 if the dumps were not stored
   * @param areShort most hold less: the kernel's copy stops at a page that is not present
   * @param unwound whether that was done while recording, and so with joins and generated code
   */
  public record Dumps(int size, boolean areShort, InputMode unwound) {}

  /** So many stacks end for one reason with one frame of the {@link FrameTable}. */
  public record Cut(End end, int frame, long stacks) {}

  private final FrameTable frames;
  private final boolean isLive;
  private final List<Tally> tallies = new ArrayList<>();
  private final PairIndex places = new PairIndex();
  private final LongArrayList cutsAtPlace = new LongArrayList();
  private long unwound;
  private long cut;
  private long chains;
  private long brokenChains;
  private long limitedChains;
  private int dumpSize;
  private boolean hasDumps;
  private long shortDumpLead;

  public StackHealth(FrameTable frames) {
    this(frames, InputMode.STORED);
  }

  public StackHealth(FrameTable frames, InputMode mode) {
    this.frames = frames;
    this.isLive = mode == InputMode.LIVE;
  }

  /** Counts stacks that have been added up already. Those of other tools are taken on trust. */
  public static StackHealth of(Profile profile) {
    StackHealth health = new StackHealth(profile.frames());
    StackTree stacks = profile.stacks();
    for (int row = 0; row < profile.rowCount(); row++) {
      Profile.Labels labels = profile.labels(row);
      if (profile.frames().binary(profile.leaf(row)).isNotSampled()) {
        continue;
      }
      long count = profile.samples(row);
      Tally tally = health.of(labels.event());
      tally.samples += count;
      tally.ends[labels.end().ordinal()] += count;
      int last = profile.leaf(row);
      for (int at = profile.stack(row); at != StackTree.EMPTY; at = stacks.caller(at)) {
        last = stacks.frame(at);
        tally.frames += count;
        tally.origins[profile.frames().origin(last).ordinal()] += count;
      }
      health.unwound += labels.unwound() ? count : 0;
      if (labels.end().isCut()) {
        health.addCut(labels.end(), last, count);
      }
    }
    return health;
  }

  @Override
  public void sample(Sample sample) {
    if (sample.isPlaceholder()) {
      return;
    }
    of(sample.event()).add(sample);
    if (sample.isUnwound()) {
      unwound++;
      hasDumps |= sample.fields().hasDump();
    } else if (sample.end() == End.CHAIN_END && sample.firstUser() <= sample.last()) {
      chains++;
      brokenChains += hasCaller(sample.frames(), sample.firstUser(), sample.last()) ? 0 : 1;
      limitedChains += sample.depth() == USUAL_KERNEL_LIMIT ? 1 : 0;
    }
    if (sample.end().isCut()) {
      int last = sample.depth() == 0 ? sample.leaf() : sample.last();
      addCut(sample.end(), frames.intern(sample.frames(), last), 1);
    }
    if (sample.end() == End.DUMP_EXHAUSTED && sample.fields().hasDump()) {
      int asked = (int) sample.event().attr().get(Attr.Field.SAMPLE_STACK_USER);
      dumpSize = Math.max(dumpSize, asked);
      // The kernel takes off what a record needs for its other fields.
      shortDumpLead += sample.fields().stackSize() < asked - asked / 8 ? 1 : -1;
    }
  }

  private void addCut(End end, int frame, long count) {
    cut += count;
    int place = places.intern(end.ordinal(), frame);
    cutsAtPlace.resize(places.size());
    cutsAtPlace.buffer[place] += count;
  }

  private static boolean hasCaller(Frames frames, int first, int last) {
    return first < last && frames.binary(first + 1) != Binaries.UNKNOWN;
  }

  public Tally of(Event event) {
    while (tallies.size() <= event.index()) {
      tallies.add(new Tally());
    }
    return tallies.get(event.index());
  }

  public Tally total() {
    Tally total = new Tally();
    tallies.forEach(total::add);
    return total;
  }

  /** The stacks that unspool made, now or while recording. */
  public long unwound() {
    return unwound;
  }

  public long cut() {
    return cut;
  }

  /** The user stacks that the kernel or another tool made. */
  public long chains() {
    return chains;
  }

  /** Those of the {@link #chains} in which the sampled function has no caller that is code. */
  public long brokenChains() {
    return brokenChains;
  }

  /** Those of the {@link #chains} that have just the depth at which the kernel stops by default. */
  public long limitedChains() {
    return limitedChains;
  }

  public Dumps dumps() {
    return new Dumps(
        dumpSize, shortDumpLead > 0, isLive || !hasDumps ? InputMode.LIVE : InputMode.STORED);
  }

  public List<Cut> cuts() {
    List<Cut> cuts = new ArrayList<>();
    for (int place = 0; place < places.size(); place++) {
      cuts.add(
          new Cut(ENDS[places.first(place)], (int) places.second(place), cutsAtPlace.get(place)));
    }
    return cuts;
  }
}
