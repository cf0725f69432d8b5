package dev.unspool.merge;

import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;

import dev.unspool.stack.Definition;
import dev.unspool.stack.SourceFrame;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/** An instruction as a whole fleet knows it, with the best names that any input had for it. */
final class MergedLocation {
  private static final Comparator<SourceFrame> LEVELS =
      comparing(SourceFrame::function, nullsFirst(Comparator.<String>naturalOrder()))
          .thenComparing(SourceFrame::file, nullsFirst(naturalOrder()))
          .thenComparingInt(SourceFrame::line)
          .thenComparingInt(SourceFrame::functionLine)
          .thenComparing(
              SourceFrame::definition,
              nullsFirst(comparing(Definition::file).thenComparingLong(Definition::start)));

  /** A total order in which more knowledge comes later, so that all merges pick the same names. */
  private static final Comparator<List<SourceFrame>> RICHNESS =
      Comparator.<List<SourceFrame>>comparingInt(List::size)
          .thenComparing(levels -> !levels.isEmpty() && levels.getFirst().file() != null)
          .thenComparing(
              (a, b) ->
                  Arrays.compare(
                      a.toArray(new SourceFrame[0]), b.toArray(new SourceFrame[0]), LEVELS));

  static final Comparator<MergedLocation> ORDER =
      comparing((MergedLocation location) -> location.code, MergedBinary.ORDER)
          .thenComparingLong(location -> location.address)
          .thenComparing(location -> location.levels, RICHNESS);

  final int number;
  final MergedBinary code;
  final long address;

  /** Empty while it has no name. */
  List<SourceFrame> levels = List.of();

  MergedLocation(int number, MergedBinary code, long address) {
    this.number = number;
    this.code = code;
    this.address = address;
  }

  void offer(List<SourceFrame> other) {
    if (!other.equals(levels) && RICHNESS.compare(other, levels) > 0) {
      levels = other;
    }
  }
}
