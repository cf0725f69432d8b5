package dev.unspool.pipeline;

import dev.unspool.perfdata.Damage;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;

/** Counts what a recording says that its recorder lost. */
public final class LostSamples {
  /** Marks samples that a filter dropped on purpose. */
  private static final int FILTERED = 0x8000;

  private long kept;
  private long lostInRings;
  private long lostByEvents;

  void count(RawRecord record) {
    switch (record.type()) {
      case RecordType.SAMPLE -> kept++;
      case RecordType.LOST -> lostInRings += record.body().skip(8).u64();
      case RecordType.LOST_SAMPLES ->
          lostByEvents += (record.misc() & FILTERED) != 0 ? 0 : record.body().u64();
      default -> {}
    }
  }

  /** Newer writers state one loss both ways. */
  public long total() {
    return Math.max(lostInRings, lostByEvents);
  }

  void report(Damage damage) {
    if (total() > 0) {
      damage.warn(warning(total(), kept) + "; a larger -m would help");
    }
  }

  public static String warning(long lost, long kept) {
    return lost + " samples were lost while recording, and " + kept + " kept";
  }
}
