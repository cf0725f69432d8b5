package dev.unspool.exchange.pprof;

import dev.unspool.base.Malformed;
import dev.unspool.exchange.pprof.Schema.Column;
import dev.unspool.profile.Metric;
import java.util.ArrayList;
import java.util.List;

/**
 * The values of a sample that belong to one event.
 *
 * @param countAt the value that counts the samples, or {@link #UNCOUNTED}
 * @param scale takes a weight to {@code unit}
 */
record SampleValues(String name, String unit, int weightAt, int countAt, long scale) {
  static final int UNCOUNTED = -1;

  record Type(String name, String unit) {}

  static List<Type> typesOf(PprofIndex index) {
    List<Type> types = new ArrayList<>();
    index.each(
        Schema.SAMPLE_TYPE,
        in -> {
          long[] fields = in.numbers(Schema.TYPE_UNIT + 1);
          types.add(
              new Type(
                  index.string(fields[Schema.TYPE_NAME]), index.string(fields[Schema.TYPE_UNIT])));
        });
    return types;
  }

  /** The one that pprof would show comes first. */
  static List<SampleValues> of(List<Type> types, PprofIndex index) {
    // The last repeats another, also in a file that pprof has rewritten.
    boolean isForGo =
        index.hasOurMark()
            && types.size() > 2
            && types.getLast().name().equals(Schema.FOR_GO)
            && !types.get(types.size() - 2).name().equals(Schema.FOR_GO + Column.SAMPLES.suffix);
    List<Type> own = types.subList(0, types.size() - (isForGo ? 1 : 0));
    return index.isOurs() ? ours(own, index) : foreign(own, index);
  }

  private static List<SampleValues> ours(List<Type> types, PprofIndex index) {
    int columns = Column.perEvent(index.hasBranches());
    columns -= index.hasBranches() && index.isVersion1() ? 1 : 0;
    if (types.size() % columns != 0) {
      throw new Malformed("it has " + types.size() + " sample types, and not " + columns + " each");
    }
    List<SampleValues> measures = new ArrayList<>();
    for (int first = 0; first < types.size(); first += columns) {
      int weightAt = first + Column.WEIGHT.ordinal();
      Type type = types.get(weightAt);
      measures.add(new SampleValues(type.name(), type.unit(), weightAt, first, 1));
    }
    return measures;
  }

  /** A count of samples is no event of its own where weights follow it. */
  private static List<SampleValues> foreign(List<Type> types, PprofIndex index) {
    List<SampleValues> measures = new ArrayList<>();
    int countAt = UNCOUNTED;
    for (int at = 0; at < types.size(); at++) {
      Type type = types.get(at);
      boolean isLast = at == types.size() - 1;
      if (type.name().matches("(.*_)?samples?") && type.unit().equals(Metric.COUNT)) {
        countAt = at;
        if (!isLast) {
          continue;
        }
      }
      long nanos = nanosOf(type.unit());
      String unit = nanos > 0 ? Metric.NANOSECONDS : type.unit();
      boolean isDefault =
          index.defaultType().isEmpty() ? isLast : index.defaultType().equals(type.name());
      measures.add(
          isDefault ? 0 : measures.size(),
          new SampleValues(type.name(), unit, at, countAt, Math.max(nanos, 1)));
    }
    return measures;
  }

  private static long nanosOf(String unit) {
    return switch (unit) {
      case "nanoseconds", "nanosecond", "ns" -> 1;
      case "microseconds", "microsecond", "us" -> 1_000;
      case "milliseconds", "millisecond", "ms" -> 1_000_000;
      case "seconds", "second", "s" -> 1_000_000_000;
      default -> 0;
    };
  }

  int at(Column column) {
    return countAt + column.ordinal();
  }
}
