package dev.unspool.view.diff;

import dev.unspool.elf.Binary;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.CallTree;
import dev.unspool.profile.Costs;
import dev.unspool.profile.Location;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import dev.unspool.profile.Weight;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One event of one of the two profiles, with the costs of its functions by {@link Matching}'s rows.
 */
public final class Side {
  private final Aggregate aggregate;
  private final Names names;
  private final Metric event;
  private final Matching matching;
  private final int[] rowOfFunction;
  private final CallTree tree;
  private final Costs costs;

  Side(Aggregate aggregate, Names names, Metric event, Matching matching, int[] rowOfFunction) {
    this.aggregate = aggregate;
    this.names = names;
    this.event = event;
    this.matching = matching;
    this.rowOfFunction = rowOfFunction;
    Profile profile = aggregate.profile();
    tree =
        CallTree.of(
            profile, profile.rowsOf(event), names.functions(), function -> rowOfFunction[function]);
    costs = tree.sum();
  }

  public Aggregate aggregate() {
    return aggregate;
  }

  public Names names() {
    return names;
  }

  public String title() {
    return aggregate.title();
  }

  public Metric metric() {
    return event;
  }

  /** The name under which a function is compared. */
  public String rowOf(int function) {
    return matching.name(rowOfFunction[function]);
  }

  Weight whole() {
    return costs.whole();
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
        heaviest == CallTree.NONE ? null : names.functions().binary(tree.call(heaviest));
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
}
