package dev.unspool.view.browser;

import dev.unspool.view.report.HistogramEntry;
import dev.unspool.view.report.RowFilter;
import java.util.LinkedHashMap;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** What the user has narrowed a table to. Each step can be taken back. */
final class Zoom {
  enum Kind {
    THREAD,
    BINARY,
    NAME
  }

  private record Step(String label, UnaryOperator<RowFilter> narrowing) {}

  private final LinkedHashMap<Kind, Step> steps = new LinkedHashMap<>();
  private String name = "";

  void intoThread(HistogramEntry.Threads threads) {
    steps.put(
        Kind.THREAD,
        new Step(
            "thread " + threads.name(),
            old ->
                new RowFilter(threads.filter(), old.binaries(), old.symbols(), old.symbolPart())));
  }

  void intoBinaries(String label, Set<String> binaries) {
    steps.put(
        Kind.BINARY,
        new Step(
            label, old -> new RowFilter(old.tasks(), binaries, old.symbols(), old.symbolPart())));
  }

  /** To the functions with this in their name. "" takes that back. */
  void intoName(String part) {
    name = part;
    steps.remove(Kind.NAME);
    if (!part.isEmpty()) {
      steps.put(
          Kind.NAME,
          new Step(
              "/" + part, old -> new RowFilter(old.tasks(), old.binaries(), old.symbols(), part)));
    }
  }

  String name() {
    return has(Kind.NAME) ? name : "";
  }

  boolean has(Kind kind) {
    return steps.containsKey(kind);
  }

  /** False if there was no such step. */
  boolean undo(Kind kind) {
    return steps.remove(kind) != null;
  }

  boolean undoLast() {
    return steps.pollLastEntry() != null;
  }

  RowFilter narrowed(RowFilter whole) {
    RowFilter filter = whole;
    for (Step step : steps.values()) {
      filter = step.narrowing().apply(filter);
    }
    return filter;
  }

  /** Each step after a comma. */
  String labels() {
    return steps.values().stream().map(step -> ", " + step.label()).collect(Collectors.joining());
  }
}
