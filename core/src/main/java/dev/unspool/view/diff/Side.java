package dev.unspool.view.diff;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.elf.Binary;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.CallTree;
import dev.unspool.profile.Costs;
import dev.unspool.profile.Location;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Names;
import dev.unspool.profile.Weight;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** One event of the old or the new runs, with the costs of functions by {@link Matching}'s rows. */
public final class Side {
  private final RunSet runs;
  private final Metric event;
  private final Matching matching;
  private final int[] rowOfFunction;
  private final CallTree tree;
  private final Costs costs;
  private final List<Costs> costsOfRuns = new ArrayList<>();
  private final Weight sampled;
  private final Weight whole;

  Side(RunSet runs, Metric event, Matching matching, int[] rowOfFunction) {
    this.runs = runs;
    this.event = event;
    this.matching = matching;
    this.rowOfFunction = rowOfFunction;
    int[] rows = runs.profile().rowsOf(event);
    tree = treeOf(rows);
    costs = tree.sum();
    IntArrayList[] rowsOfRuns = new IntArrayList[runs.count()];
    for (int run = 0; run < rowsOfRuns.length; run++) {
      rowsOfRuns[run] = new IntArrayList();
    }
    for (int row : rows) {
      rowsOfRuns[runs.runOf(row)].add(row);
    }
    for (IntArrayList ofRun : rowsOfRuns) {
      costsOfRuns.add(runs.count() == 1 ? costs : treeOf(ofRun.toArray()).sum());
    }
    // The time that was not sampled comes in one lump, which would make all else seem uncertain.
    Weight lump = costs.self(matching.number(Binary.NOT_SAMPLED));
    sampled = costs.whole().copy();
    if (lump.period() < sampled.period()) {
      sampled.add(-lump.samples(), -lump.period(), -lump.squares());
      whole = sampled.copy();
      whole.add(lump.samples(), lump.period(), (double) lump.period() * Noise.grain(sampled));
    } else {
      whole = sampled;
    }
  }

  /** The sum of all runs, without interrupts and with the other side's inlining. */
  public Aggregate aggregate() {
    return runs.aggregate();
  }

  /** Absolute costs are compared for an average run, so divide those of the aggregate by this. */
  public int runCount() {
    return runs.count();
  }

  public Names names() {
    return runs.names();
  }

  public String title() {
    return aggregate().title();
  }

  public Metric metric() {
    return event;
  }

  /** The name under which a function is compared. */
  public String rowOf(int function) {
    return matching.name(rowOfFunction[function]);
  }

  Weight whole() {
    return whole;
  }

  /** The whole without {@code [not sampled]}. */
  Weight sampled() {
    return sampled;
  }

  /** The periods that were left out. */
  long interrupts() {
    return runs.interrupts().getOrDefault(event.name(), 0L);
  }

  List<String> rows() {
    return IntStream.of(costs.keys()).mapToObj(matching::name).toList();
  }

  Weight self(String row) {
    return costs.self(matching.number(row));
  }

  Weight total(String row) {
    return costs.total(matching.number(row));
  }

  /** In each run. */
  double[] wholes() {
    return ofRuns(Costs::whole);
  }

  double[] selves(String row) {
    return ofRuns(run -> run.self(matching.number(row)));
  }

  double[] totals(String row) {
    return ofRuns(run -> run.total(matching.number(row)));
  }

  /** The period of equal samples that would make a part as uncertain as it is. */
  double grain(Weight part) {
    return Math.max(Noise.grain(whole), Noise.grain(part));
  }

  /** That of its heaviest call. Null if it is not known. */
  @Nullable Binary binaryOf(String row) {
    int heaviest = CallTree.NONE;
    for (int node = costs.first(matching.number(row));
        node != CallTree.NONE;
        node = costs.next(node)) {
      if (!tree.isEnding(node)
          && (heaviest == CallTree.NONE || tree.period(node) > tree.period(heaviest))) {
        heaviest = node;
      }
    }
    Binary binary =
        heaviest == CallTree.NONE ? null : names().functions().binary(tree.call(heaviest));
    return binary == null || binary.shortName().equals(Location.UNKNOWN) ? null : binary;
  }

  /** Folded stacks do not. */
  boolean knowsBinaries() {
    for (String row : rows()) {
      Binary binary = binaryOf(row);
      if (binary != null && !binary.shortName().startsWith("[")) {
        return true;
      }
    }
    return false;
  }

  double percent(Weight part) {
    return 100.0 * (double) part.period() / (double) whole().period();
  }

  /** In percent, or for an average run. */
  double amount(Weight part, Scale scale) {
    return scale == Scale.SHARES ? percent(part) : (double) part.period() / runCount();
  }

  private CallTree treeOf(int[] rows) {
    return CallTree.of(
        runs.profile(), rows, runs.names().functions(), function -> rowOfFunction[function]);
  }

  private double[] ofRuns(Function<Costs, Weight> cost) {
    double[] periods = new double[costsOfRuns.size()];
    for (int run = 0; run < periods.length; run++) {
      periods[run] = (double) cost.apply(costsOfRuns.get(run)).period();
    }
    return periods;
  }
}
