package dev.unspool.analysis;

import dev.unspool.base.Cursor;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.SampleType;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.profile.Selection;
import dev.unspool.profile.TimeRanges;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** Applies a {@link Selection} to samples, before any work is spent on their stacks. */
public final class SelectionFilter implements SampleFilter {
  private final Selection selection;
  private final BitSet events;
  private final @Nullable TimeRanges ranges;
  private boolean keepsWakeups;

  private SelectionFilter(Selection selection, Header header) {
    selection.requireCpus(
        header.events().all().stream().anyMatch(event -> event.has(SampleType.CPU)));
    this.selection = selection;
    events = selection.among(new EventMetrics().all(header));
    ranges = rangesOf(selection, header);
  }

  public static SampleFilter of(Selection selection, Header header) {
    return selection.choosesAll() ? SampleFilter.ALL : new SelectionFilter(selection, header);
  }

  /** The same for a {@link Labeller}: a chosen wait may be ended by any thread, at any time. */
  public static SampleFilter keepingWakeups(Selection selection, Header header) {
    SelectionFilter filter = new SelectionFilter(selection, header);
    filter.keepsWakeups = true;
    return filter;
  }

  /** Null if all of the time is chosen. */
  static @Nullable TimeRanges rangesOf(Selection selection, Header header) {
    String time = selection.time();
    return time == null ? null : new TimeRanges(time, spanOf(header));
  }

  private static TimeRanges.@Nullable Span spanOf(Header header) {
    Cursor times = header.feature(Feature.SAMPLE_TIME);
    return times == null || times.remaining() < 2 * Long.BYTES
        ? null
        : new TimeRanges.Span(times.u64(), times.u64());
  }

  @Override
  public boolean accepts(Sample sample) {
    if (keepsWakeups && sample.event().isWakeup()) {
      return true;
    }
    return events.get(sample.event().index())
        && selection.accepts(sample.task(), sample.head().cpu())
        && (ranges == null || ranges.meets(sample.start(), sample.time()));
  }

  @Override
  public void passParts(Sample sample, SampleSink sink) {
    TimeRanges chosen = ranges;
    if (chosen == null || !sample.lasts()) {
      sink.sample(sample);
      return;
    }
    sample.split(
        chosen::nextEdge,
        part -> {
          if (chosen.meets(part.start(), part.time())) {
            sink.sample(part);
          }
        });
  }
}
