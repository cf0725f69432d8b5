package dev.unspool.perfdata;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The files of a directory recording as one stream, each read as its time comes. */
final class Interleaving implements RecordSource {
  private final List<RecordSource> sources;
  private final @Nullable RawRecord[] heads;
  private final Events events;

  Interleaving(List<RecordSource> sources, Events events) {
    this.sources = sources;
    this.events = events;
    heads = new RawRecord[sources.size()];
    for (int i = 0; i < heads.length; i++) {
      advance(i);
    }
  }

  @Override
  public @Nullable RawRecord next() {
    RawRecord earliest = null;
    int source = 0;
    for (int i = 0; i < heads.length; i++) {
      RawRecord head = heads[i];
      if (head != null && (earliest == null || head.time < earliest.time)) {
        earliest = head;
        source = i;
      }
    }
    advance(source);
    return earliest;
  }

  private void advance(int source) {
    RawRecord record = sources.get(source).next();
    if (record != null) {
      record.time = events.timeOf(record);
    }
    heads[source] = record;
  }
}
