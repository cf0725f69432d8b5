package dev.unspool.input;

import dev.unspool.base.Failure;
import dev.unspool.base.Malformed;
import dev.unspool.merge.Merger;
import dev.unspool.perfdata.PerfData;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Selection;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Merges inputs by their names, one after the other. Each counts whole or not at all. */
public final class InputMerger {
  /** {@code fault} says why an input could not be read. Warnings about binaries may recur. */
  public record Outcome(@Nullable String fault, List<String> warnings) {}

  private final SearchPaths places;
  private final AggregateOptions request;
  private final Merger merger;

  public InputMerger(SearchPaths places, StackOptions stacks, boolean withNames) {
    this.places = places;
    request = new AggregateOptions(stacks, Selection.ALL, Set.of(AggregateOptions.Extra.BRANCHES));
    merger =
        new Merger(
            withNames ? Merger.Keeping.FLEET_NAMES : Merger.Keeping.FLEET_ADDRESSES,
            places.symbolizer());
  }

  public Outcome add(String name) {
    return add(name, PerfData.shown(name));
  }

  /** {@code title} is what messages call the file at {@code path}. */
  public Outcome add(String path, String title) {
    // Reading gives the collector too little work to unmap the files of past inputs in time.
    try (Arena arena = Arena.ofShared()) {
      return add(new Opener(path, title, places.mappedIn(arena), Opener.Need.ANY_PROFILE), title);
    }
  }

  private Outcome add(Opener opener, String title) {
    Input input;
    Aggregate aggregate;
    try {
      input = opener.open();
      try (input) {
        aggregate = input.read(request, _ -> {});
      }
      input.check(); // damage has to show before any sample has been added
    } catch (Malformed problem) {
      return new Outcome(Input.unreadable(title, problem.message()).message(), List.of());
    } catch (Failure problem) {
      return new Outcome(problem.message(), List.of());
    }
    String excess = merger.excessOf(aggregate);
    if (excess != null) {
      return new Outcome("cannot add " + title + ": " + excess, List.of());
    }
    merger.add(aggregate);
    List<String> warnings = new ArrayList<>();
    input.warnings().forEach(text -> warnings.add(title + ": " + text));
    warnings.addAll(aggregate.symbolizer().debugWarnings());
    warnings.addAll(merger.debugWarnings());
    return new Outcome(null, warnings);
  }

  public Aggregate result(String title) {
    return merger.result(title);
  }
}
