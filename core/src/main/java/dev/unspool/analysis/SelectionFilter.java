package dev.unspool.analysis;

import dev.unspool.base.Cursor;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.SampleType;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.profile.Selection;
import dev.unspool.profile.TimeRanges;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Applies a {@link Selection} to samples, before any work is spent on their stacks. */
public final class SelectionFilter {
  private SelectionFilter() {}

  public static SampleFilter of(Selection selection, Header header) {
    if (selection.choosesAll()) {
      return SampleFilter.ALL;
    }
    selection.requireCpus(
        header.events().all().stream().anyMatch(event -> event.has(SampleType.CPU)));
    BitSet chosen = selection.among(new EventMetrics().all(header));
    String time = selection.time();
    TimeRanges ranges = time == null ? null : new TimeRanges(time, spanOf(header));
    return sample ->
        chosen.get(sample.event().index())
            && selection.accepts(sample.task(), sample.fields().cpu())
            && (ranges == null || ranges.holds(sample.fields().time()));
  }

  private static TimeRanges.@Nullable Range spanOf(Header header) {
    Cursor times = header.feature(Feature.SAMPLE_TIME);
    return times == null || times.remaining() < 2 * Long.BYTES
        ? null
        : new TimeRanges.Range(times.u64(), times.u64());
  }
}
