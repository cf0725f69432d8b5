package dev.unspool.perfdata;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Malformed;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The events of a recording, and which of them a record belongs to. */
public final class Events {
  /** What a record without a time has for one. */
  public static final long NO_TIME = 0;

  /** A kernel has some 3,000 tracepoints. */
  public static final int LIMIT = 10_000;

  private static final long BEFORE_ID =
      SampleType.IP | SampleType.TID | SampleType.TIME | SampleType.ADDR;
  private static final long AFTER_TRAILER_ID = SampleType.STREAM_ID | SampleType.CPU;
  private static final long AFTER_TRAILER_TIME =
      AFTER_TRAILER_ID | SampleType.ID | SampleType.IDENTIFIER;

  private final List<Event> events = new ArrayList<>();
  private final LongObjectHashMap<Event> byId = new LongObjectHashMap<>();
  private boolean hasTrailers;

  public Event add(Attr attr, long[] ids) {
    if (events.size() == LIMIT) {
      throw new Malformed("it is over the limit of " + LIMIT + " events");
    }
    Event event = new Event(events.size(), attr, ids);
    if (events.isEmpty()) {
      hasTrailers = attr.has(Attr.Field.SAMPLE_ID_ALL);
    }
    events.add(event);
    for (long id : ids) {
      addId(event, id);
    }
    return event;
  }

  void addId(Event event, long id) {
    byId.put(id, event);
  }

  public List<Event> all() {
    return Collections.unmodifiableList(events);
  }

  public @Nullable Event withId(long id) {
    return byId.get(id);
  }

  /** Whether any asked for a record of each context switch. */
  public boolean haveSwitches() {
    for (Event event : events) {
      if (event.attr().has(Attr.Field.CONTEXT_SWITCH)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the kernel's other records end with the thread, time and CPU of a sample. */
  public boolean hasTrailers() {
    return hasTrailers;
  }

  /** The event of one of the kernel's records. All events have their id in the same place. */
  public Event of(RawRecord record) {
    if (events.isEmpty()) {
      throw new Malformed("a record comes before any event is described");
    }
    Event first = events.get(0);
    boolean isSample = record.type() == RecordType.SAMPLE;
    if (events.size() == 1
        || !first.has(SampleType.ID | SampleType.IDENTIFIER)
        || !(isSample || hasTrailers)) {
      return first;
    }
    long others =
        first.has(SampleType.IDENTIFIER)
            ? 0
            : first.sampleType & (isSample ? BEFORE_ID : AFTER_TRAILER_ID);
    long id =
        isSample ? record.word(Long.bitCount(others)) : record.lastWord(Long.bitCount(others));
    Event event = byId.get(id);
    if (event == null && isSample && id != 0) {
      throw new Malformed("a sample has the id " + Long.toUnsignedString(id) + " of no event");
    }
    return event == null ? first : event; // perf makes up records with an id of 0
  }

  /** The time by which a record is ordered. Without trailers there is no order but the file's. */
  public long timeOf(RawRecord record) {
    if (!hasTrailers || !RecordType.isKernels(record.type())) {
      return NO_TIME;
    }
    try {
      if (record.type() == RecordType.SAMPLE) {
        return Math.max(record.head(this).time(), NO_TIME);
      }
      long fields = of(record).sampleType;
      return (fields & SampleType.TIME) == 0
          ? NO_TIME
          : Math.max(record.lastWord(Long.bitCount(fields & AFTER_TRAILER_TIME)), NO_TIME);
    } catch (Malformed reportedWhenParsed) {
      return NO_TIME;
    }
  }
}
