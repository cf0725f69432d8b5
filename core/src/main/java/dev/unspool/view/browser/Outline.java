package dev.unspool.view.browser;

import dev.unspool.view.Shares;
import dev.unspool.view.report.HistogramEntry;
import dev.unspool.view.report.HistogramEntry.Figure;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The entries of a table that are unfolded. What is open is known by name, and outlives a table.
 */
final class Outline {
  /** Unfolding all stops at entries with less than this share. */
  private static final double LEAST_PERCENT = 0.5;

  private static final long HASH_STEP = 0x9e3779b97f4a7c15L;

  private enum Fold {
    CLOSED,
    OPEN,
    /** Open, with all that lies below it. */
    DEEP
  }

  /**
   * A visible entry.
   *
   * @param id a hash of its texts and of those above it
   * @param follows it carries on a chain of calls without a fork, which opens and closes as one
   */
  record Line(HistogramEntry entry, @Nullable Line parent, long id, int depth, boolean follows) {
    /** The line at which it is folded. */
    Line head() {
      Line line = this;
      while (line.follows && line.parent != null) {
        line = line.parent;
      }
      return line;
    }
  }

  private record Pending(Line line, Fold around) {}

  private final Map<Long, Fold> folds = new HashMap<>();
  private Fold usual = Fold.CLOSED;

  List<Line> lines(List<HistogramEntry> entries) {
    List<Line> lines = new ArrayList<>();
    ArrayDeque<Pending> pending = new ArrayDeque<>();
    push(entries, null, usual, pending);
    for (Pending next; (next = pending.pollLast()) != null; ) {
      Line line = next.line();
      lines.add(line);
      Figure weight =
          line.entry().figures().isEmpty() ? new Figure(1, 1) : line.entry().figures().getFirst();
      boolean isHeavy =
          weight.whole() == Figure.COUNT
              || Shares.percent(weight.amount(), weight.whole()) >= LEAST_PERCENT;
      Fold unasked = next.around() == Fold.DEEP && isHeavy ? Fold.DEEP : Fold.CLOSED;
      Fold fold = line.follows() ? next.around() : folds.getOrDefault(line.id(), unasked);
      if (fold != Fold.CLOSED) {
        push(line.entry().children().get(), line, fold, pending);
      }
    }
    return lines;
  }

  private static void push(
      List<HistogramEntry> entries,
      @Nullable Line parent,
      Fold around,
      ArrayDeque<Pending> pending) {
    for (HistogramEntry entry : entries.reversed()) {
      long id = parent == null ? 0 : parent.id();
      for (HistogramEntry.Cell cell : entry.texts()) {
        id = (id + cell.text().hashCode()) * HASH_STEP + 1;
      }
      boolean follows =
          parent != null && parent.entry().kind() == HistogramEntry.Kind.CALL && entry.isOnlyWay();
      int depth = parent == null ? 0 : parent.depth() + (follows ? 0 : 1);
      pending.add(new Pending(new Line(entry, parent, id, depth, follows), around));
    }
  }

  void setOpen(Line line, boolean isOpen) {
    folds.put(line.head().id(), isOpen ? Fold.OPEN : Fold.CLOSED);
  }

  void openAll(Line line) {
    folds.put(line.head().id(), Fold.DEEP);
  }

  void setAllOpen(boolean isOpen) {
    folds.clear();
    usual = isOpen ? Fold.DEEP : Fold.CLOSED;
  }
}
