package dev.unspool.merge;

import static java.util.Comparator.comparing;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Failure;
import dev.unspool.base.PairIndex;
import dev.unspool.perfdata.Event;
import dev.unspool.profile.BranchCounts;
import dev.unspool.profile.StackTree;
import dev.unspool.unwind.End;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The weights of all inputs so far. Everything is numbered in the order in which it came. */
final class Sums {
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

  /** Pairs of a {@link Spot} and an origin. */
  final PairIndex frames = new PairIndex();

  final StackTree stacks = new StackTree();

  /** Pairs of labels and, in one word, a leaf and a stack. */
  final PairIndex rows = new PairIndex();

  final LongArrayList samples = new LongArrayList();
  final LongArrayList periods = new LongArrayList();
  final BranchCounts branches;

  private final Map<String, Integer> measureNumbers = new HashMap<>();
  private final Map<Labels, Integer> labelNumbers = new HashMap<>();

  Sums(BranchCounts branches) {
    this.branches = branches;
  }

  int measureOf(Event event) {
    int number =
        measureNumbers.computeIfAbsent(event.unit() + " " + event.name(), _ -> measures.size());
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
    if ((period | measure.period | measure.samples) < 0) {
      throw new Failure("the total of " + measure.name + " is past the limit of 63 bits");
    }
  }

  int leaf(int row) {
    return (int) (rows.second(row) >>> 32);
  }

  int stack(int row) {
    return (int) rows.second(row);
  }
}
