package dev.unspool.merge;

import static java.util.Comparator.comparing;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.PairIndex;
import dev.unspool.perfdata.Event;
import dev.unspool.profile.BranchCounts;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.End;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The weights of all inputs so far. Everything is numbered in the order in which it came. */
final class MergedProfile {
  /** All events of one name and unit. */
  static final class Measure {
    static final Comparator<Measure> ORDER =
        Comparator.comparingLong((Measure measure) -> -measure.samples)
            .thenComparing(measure -> measure.name)
            .thenComparing(measure -> measure.unit);

    final String name;
    final String unit;
    long samples;
    long period;
    boolean hasStacks;

    Measure(String name, String unit) {
      this.name = name;
      this.unit = unit;
    }
  }

  record Labels(int measure, String host, String comm, int pid, int tid, End end, boolean unwound) {
    /** But for the measure, whose number means nothing. */
    static final Comparator<Labels> ORDER =
        comparing(Labels::host)
            .thenComparing(Labels::comm)
            .thenComparingInt(Labels::pid)
            .thenComparingInt(Labels::tid)
            .thenComparing(Labels::end)
            .thenComparing(Labels::unwound);
  }

  final List<Measure> measures = new ArrayList<>();
  final List<Labels> labels = new ArrayList<>();

  /** Pairs of a {@link MergedLocation} and an origin. */
  final PairIndex frames = new PairIndex();

  final StackTree stacks = new StackTree();

  /** Pairs of labels and, in one word, a leaf and a stack. */
  final PairIndex rows = new PairIndex();

  final LongArrayList samples = new LongArrayList();
  final LongArrayList periods = new LongArrayList();
  final BranchCounts branches;

  private final Map<String, Integer> measureNumbers = new HashMap<>();
  private final Map<Labels, Integer> labelNumbers = new HashMap<>();

  MergedProfile(BranchCounts branches) {
    this.branches = branches;
  }

  int measureOf(Event event) {
    int number = measureNumbers.computeIfAbsent(keyOf(event), _ -> measures.size());
    if (number == measures.size()) {
      measures.add(new Measure(event.name(), event.unit()));
    }
    return number;
  }

  int numberOf(Labels these) {
    int number = labelNumbers.computeIfAbsent(these, _ -> labels.size());
    if (number == labels.size()) {
      labels.add(these);
    }
    return number;
  }

  void addSamples(int labelsNumber, long leaf, int stack, long count, long period) {
    int row = rows.intern(labelsNumber, leaf << 32 | Integer.toUnsignedLong(stack));
    samples.resize(rows.size());
    periods.resize(rows.size());
    samples.buffer[row] += count;
    periods.buffer[row] += period;
    Measure measure = measures.get(labels.get(labelsNumber).measure());
    measure.samples += count;
    measure.period += period;
    measure.hasStacks |= stack != StackTree.EMPTY;
  }

  /** An event whose samples or weights would not fit if this profile's were added. */
  @Nullable Event overflowingIn(Profile profile) {
    Map<String, Measure> trials = new HashMap<>();
    List<Measure> ofLabels = new ArrayList<>();
    for (Profile.Labels these : profile.allLabels()) {
      ofLabels.add(trials.computeIfAbsent(keyOf(these.event()), _ -> copyOf(these.event())));
    }
    for (int row = 0; row < profile.rowCount(); row++) {
      Measure trial = ofLabels.get(profile.labelsNumber(row));
      trial.samples += profile.samples(row);
      trial.period += profile.period(row);
      if ((profile.period(row) | trial.period | trial.samples) < 0) {
        return profile.labels(row).event();
      }
    }
    return null;
  }

  private Measure copyOf(Event event) {
    Measure copy = new Measure(event.name(), event.unit());
    Integer number = measureNumbers.get(keyOf(event));
    if (number != null) {
      copy.samples = measures.get(number).samples;
      copy.period = measures.get(number).period;
    }
    return copy;
  }

  private static String keyOf(Event event) {
    return event.unit() + " " + event.name();
  }

  int leaf(int row) {
    return (int) (rows.second(row) >>> 32);
  }

  int stack(int row) {
    return (int) rows.second(row);
  }
}
