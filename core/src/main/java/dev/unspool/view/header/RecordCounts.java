package dev.unspool.view.header;

import com.carrotsearch.hppc.IntLongHashMap;
import dev.unspool.base.Malformed;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.PerfData;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.RecordType;
import dev.unspool.view.Output;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Arrays;

/** How many records of each kind a recording has: {@code report --stats}. */
public final class RecordCounts {
  private final Events events;
  private final IntLongHashMap byType = new IntLongHashMap();
  private final IntLongHashMap samples = new IntLongHashMap();
  private final IntLongHashMap lost = new IntLongHashMap();
  private long total;

  /** Reads the recording to its end. */
  public RecordCounts(PerfData data) {
    events = data.header().events();
    RecordSource records = data.records();
    for (RawRecord record; (record = records.next()) != null; record.release()) {
      total++;
      byType.addTo(record.type(), 1);
      try {
        if (record.type() == RecordType.SAMPLE) {
          samples.addTo(events.of(record).index(), 1);
        } else if (record.type() == RecordType.LOST_SAMPLES) {
          lost.addTo(events.of(record).index(), record.body().u64());
        }
      } catch (Malformed problem) {
        data.damage().skipped(record.position(), record.size(), problem.message());
      }
    }
  }

  public void print(Output out) {
    out.line("\nAggregated stats:");
    count("TOTAL", total, out).put('\n');
    int[] types = byType.keys().toArray();
    Arrays.sort(types);
    for (int type : types) {
      // printf takes a tie to the even digit, and Java's formatter does not.
      BigDecimal share =
          new BigDecimal(100.0 * byType.get(type) / total).setScale(1, RoundingMode.HALF_EVEN);
      count(RecordType.name(type), byType.get(type), out).text("  (").text(share.toString(), 4);
      out.line("%)");
    }
    for (Event event : events.all()) {
      int index = event.index();
      if (samples.get(index) > 0 || lost.get(index) > 0) {
        out.name(event.name()).line(" stats:");
      }
      if (samples.get(index) > 0) {
        count("SAMPLE", samples.get(index), out).put('\n');
      }
      if (lost.get(index) > 0) {
        count("LOST_SAMPLES", lost.get(index), out).put('\n');
      }
    }
  }

  private static Output count(String kind, long count, Output out) {
    return out.text(kind, 16).text(" events: ").decimal(count, 10);
  }
}
