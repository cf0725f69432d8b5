package dev.unspool.profile;

import dev.unspool.base.Failure;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stretches of a recording that {@code --time} selects: {@code FROM,TO} in seconds, either of
 * which may be left out, or shares such as {@code 10%/2} and {@code 0%-10%}.
 */
public final class TimeRanges {
  /** The first and the last time of a recording. */
  public record Span(long first, long last) {}

  /** An instant at its end lies in it if it is closed. Slices that meet must not share one. */
  private record Range(long start, long end, boolean isClosed) {}

  private final List<Range> ranges = new ArrayList<>();

  static TimeRanges of(String text, Timeline timeline) {
    if (timeline.size() == 0) {
      throw new Failure("--time " + text + ": the samples have no times");
    }
    return new TimeRanges(text, new Span(timeline.first(), timeline.last()));
  }

  /** {@code whole} is the span of the recording, if that is known. */
  public TimeRanges(String text, @Nullable Span whole) {
    try {
      boolean inShares = text.contains("%");
      for (String part : text.strip().split(inShares ? "," : " +", -1)) {
        Range range = inShares ? ofShare(part.strip(), whole) : ofSeconds(part);
        if (range.start() > range.end()) {
          throw new Failure("--time " + text + ": a range ends before it starts");
        }
        ranges.add(range);
      }
    } catch (NumberFormatException | ArithmeticException | IndexOutOfBoundsException _) {
      throw new Failure("--time " + text + ": write FROM,TO in seconds, or 10%/2, or 0%-10%");
    }
  }

  /** Whether any part of a stretch of time is chosen. An instant's start is its end. */
  public boolean meets(long start, long end) {
    for (int i = 0; i < ranges.size(); i++) {
      Range range = ranges.get(i);
      boolean meets =
          start < end
              ? Math.max(start, range.start()) < Math.min(end, range.end())
              : end >= range.start()
                  && (end < range.end() || (end == range.end() && range.isClosed()));
      if (meets || end == 0) {
        return true;
      }
    }
    return false;
  }

  /** The first start or end of a range after a time, or {@link Long#MAX_VALUE}. */
  public long nextEdge(long time) {
    long next = Long.MAX_VALUE;
    for (int i = 0; i < ranges.size(); i++) {
      Range range = ranges.get(i);
      long edge = range.start() > time ? range.start() : range.end();
      next = edge > time ? Math.min(next, edge) : next;
    }
    return next;
  }

  /** Of the earliest range. */
  public long start() {
    return nextEdge(-1);
  }

  /** Of the latest. */
  public long end() {
    long end = 0;
    for (Range range : ranges) {
      end = Math.max(end, range.end());
    }
    return end;
  }

  private static Range ofSeconds(String text) {
    String[] ends = text.split(",", 2);
    boolean isOpen = ends.length == 1 || ends[1].isEmpty();
    return new Range(
        ends[0].isEmpty() ? 0 : nanos(ends[0]), isOpen ? Long.MAX_VALUE : nanos(ends[1]), true);
  }

  private static long nanos(String seconds) {
    return new BigDecimal(seconds).movePointRight(9).longValueExact();
  }

  private static Range ofShare(String text, @Nullable Span whole) {
    if (whole == null) {
      throw new Failure("--time " + text + ": the recording does not state its span; use seconds");
    }
    long first = whole.first();
    long span = whole.last() - first;
    String[] numbers = text.replace("%", "").split("[-/]", 2);
    double from = Double.parseDouble(numbers[0]) / 100;
    double to;
    if (text.contains("-")) {
      to = Double.parseDouble(numbers[1]) / 100;
    } else {
      to = from * (numbers.length == 1 ? 1 : Integer.parseInt(numbers[1]));
      from = to - from;
    }
    if (from < 0 || to > 1.000001) {
      throw new Failure("--time " + text + ": it lies outside the recording");
    }
    // What lasts may have begun before the stated span, and belongs to the first slice then.
    long start = from == 0 && to > 0 ? 0 : first + Math.round(from * span);
    return new Range(start, first + Math.round(to * span), to >= 1);
  }
}
