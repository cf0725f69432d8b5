package dev.unspool.profile;

import dev.unspool.base.Failure;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The stretches of a recording that {@code --time} selects: {@code FROM,TO} in seconds, either of
 * which may be left out, or shares such as {@code 10%/2} and {@code 0%-10%}.
 */
public final class TimeRanges {
  public record Range(long first, long last) {}

  private final List<Range> ranges = new ArrayList<>();

  static TimeRanges of(String text, Timeline timeline) {
    if (timeline.size() == 0) {
      throw new Failure("--time " + text + ": the samples have no times");
    }
    LongSummaryStatistics times =
        IntStream.range(0, timeline.size()).mapToLong(timeline::time).summaryStatistics();
    return new TimeRanges(text, new Range(times.getMin(), times.getMax()));
  }

  /** {@code whole} is the span of the recording, if that is known. */
  public TimeRanges(String text, @Nullable Range whole) {
    try {
      boolean inShares = text.contains("%");
      for (String part : text.strip().split(inShares ? "," : " +", -1)) {
        Range range = inShares ? ofShare(part.strip(), whole) : ofSeconds(part);
        if (range.first() > range.last()) {
          throw new Failure("--time " + text + ": a range ends before it starts");
        }
        ranges.add(range);
      }
    } catch (NumberFormatException | ArithmeticException | IndexOutOfBoundsException _) {
      throw new Failure("--time " + text + ": write FROM,TO in seconds, or 10%/2, or 0%-10%");
    }
  }

  public boolean holds(long time) {
    for (int i = 0; i < ranges.size(); i++) {
      if (time == 0 || (time >= ranges.get(i).first() && time <= ranges.get(i).last())) {
        return true;
      }
    }
    return false;
  }

  private static Range ofSeconds(String text) {
    String[] ends = text.split(",", 2);
    boolean isOpen = ends.length == 1 || ends[1].isEmpty();
    return new Range(
        ends[0].isEmpty() ? 0 : nanos(ends[0]), isOpen ? Long.MAX_VALUE : nanos(ends[1]));
  }

  private static long nanos(String seconds) {
    return new BigDecimal(seconds).movePointRight(9).longValueExact();
  }

  private static Range ofShare(String text, @Nullable Range whole) {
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
    // Slices that meet must not share a sample.
    return new Range(
        first + Math.round(from * span), first + Math.round(to * span) - (to < 1 ? 1 : 0));
  }
}
