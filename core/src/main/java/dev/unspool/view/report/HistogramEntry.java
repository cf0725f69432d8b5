package dev.unspool.view.report;

import dev.unspool.base.Lazy;
import dev.unspool.elf.Binary;
import dev.unspool.profile.Functions;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A line of a {@link Histogram}: a row, a group of rows, or a call in a row's graph.
 *
 * @param figures one for each weight and event; a call has only its share
 * @param texts one for each key; a group and a call have one
 * @param thread null unless the table tells threads apart
 * @param binary null unless all of its code is known to lie in one
 * @param function its number in {@link Functions}, or {@link #NO_FUNCTION}
 * @param isOnlyWay it is a call through which all paths of the one above it run
 */
public record HistogramEntry(
    Kind kind,
    List<Figure> figures,
    List<Cell> texts,
    @Nullable Threads thread,
    @Nullable Binary binary,
    int function,
    boolean isOnlyWay,
    Lazy<List<HistogramEntry>> children) {
  public static final int NO_FUNCTION = -1;

  public enum Kind {
    ROW,
    GROUP,
    CALL
  }

  /** A share of {@code whole}; if that is {@link #COUNT}, a number. */
  public record Figure(long amount, long whole) {
    public static final long COUNT = -1;
  }

  /** {@code shortened} tries to fit the text into so many characters. */
  public record Cell(String text, IntFunction<String> shortened) {}

  /** The threads of a row, and what the table calls them. */
  public record Threads(String name, RowFilter.Tasks filter) {}
}
