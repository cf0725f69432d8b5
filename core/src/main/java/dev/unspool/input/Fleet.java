package dev.unspool.input;

import dev.unspool.base.Failure;
import dev.unspool.base.Malformed;
import dev.unspool.merge.Merger;
import dev.unspool.perfdata.PerfData;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Selection;
import dev.unspool.profile.StackOptions;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Merges inputs by their names, one after the other. Each counts whole or not at all. */
public final class Fleet {
  /** {@code fault} says why an input could not be read. */
  public record Outcome(@Nullable String fault, List<String> warnings) {}

  /** A mapped file is let go only by the collector, which small inputs give too little work. */
  private static final int INPUTS_PER_COLLECTION = 64;

  private static final long BYTES_PER_COLLECTION = 256 << 20;

  private final Places places;
  private final Request request;
  private final Merger merger;
  private long load;

  public Fleet(Places places, StackOptions stacks, boolean withNames) {
    this.places = places;
    request = new Request(stacks, Selection.ALL, Set.of(Request.Extra.BRANCHES));
    merger = new Merger(new Merger.Options(true, withNames, true), places.symbolizer());
  }

  public Outcome add(String name) {
    return add(name, PerfData.shown(name));
  }

  /** {@code title} is what messages call the file at {@code path}. */
  public Outcome add(String path, String title) {
    if (load >= BYTES_PER_COLLECTION) {
      load = 0;
      System.gc();
    }
    Input input;
    Aggregate aggregate;
    try {
      input = Input.open(path, places);
      aggregate = input.read(request, _ -> {});
    } catch (Malformed problem) {
      return new Outcome(Input.unreadable(title, problem.message()).message(), List.of());
    } catch (Failure problem) {
      return new Outcome(problem.message().replace(path, title), List.of());
    }
    merger.add(aggregate);
    load += Math.max(input.size(), BYTES_PER_COLLECTION / INPUTS_PER_COLLECTION);
    return new Outcome(null, input.warnings().stream().map(text -> title + ": " + text).toList());
  }

  public Aggregate result(String title) {
    return merger.result(title);
  }
}
