package dev.unspool.perfdata;

import java.util.Comparator;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * Puts records in order of time, as perf does. A recorder empties its rings in rounds, so at the
 * end of a round nothing can still come that is older than what the round before it brought.
 *
 * <p>The records of one ring are in order already. They are chained into runs, and only the first
 * of each run is in the queue.
 */
public final class TimeOrder implements RecordSource {
  // Some writers mark no rounds. These bound the memory that their records can take.
  private static final int MAX_ROUND_RECORDS = 1 << 21;
  private static final long MAX_ROUND_BYTES = 1 << 29;

  private final RecordSource source;
  private final Events events;
  private final PriorityQueue<RawRecord> runs = new PriorityQueue<>(new Earlier());
  private @Nullable RawRecord newest;
  private long arrivals;
  private long latest;
  private long latestOfLastRound;
  private long releasable;
  private int roundRecords;
  private long roundBytes;
  private boolean ended;

  public TimeOrder(RecordSource source, Events events) {
    this.source = source;
    this.events = events;
  }

  @Override
  public @Nullable RawRecord next() {
    while (true) {
      RawRecord first = runs.peek();
      if (first != null && (ended || first.time <= releasable)) {
        return dequeue(first);
      }
      RawRecord record = ended ? null : source.next();
      if (record == null) {
        ended = true;
        if (first == null) {
          return null;
        }
        continue;
      }
      record.time = events.timeOf(record);
      if (record.type() == RecordType.FINISHED_ROUND) {
        endRound();
      }
      if (record.time == Events.NO_TIME) {
        return record;
      }
      enqueue(record);
    }
  }

  private void enqueue(RawRecord record) {
    record.arrival = arrivals++;
    record.follower = null;
    if (newest != null && newest.time <= record.time) {
      newest.follower = record;
    } else {
      runs.add(record);
    }
    newest = record;
    latest = Math.max(latest, record.time);
    releasable = Events.NO_TIME; // a late record waits for the round's end, with its fellows
    roundBytes += record.isPooled() ? record.size() : 0;
    if (++roundRecords > MAX_ROUND_RECORDS || roundBytes > MAX_ROUND_BYTES) {
      endRound();
    }
  }

  private RawRecord dequeue(RawRecord first) {
    runs.remove();
    if (first.follower != null) {
      runs.add(first.follower);
    } else if (newest != null && newest.arrival == first.arrival) {
      newest = null;
    }
    return first;
  }

  private void endRound() {
    releasable = latestOfLastRound;
    latestOfLastRound = latest;
    roundRecords = 0;
    roundBytes = 0;
  }

  private static final class Earlier implements Comparator<RawRecord> {
    @Override
    public int compare(RawRecord a, RawRecord b) {
      return a.time != b.time ? Long.compare(a.time, b.time) : Long.compare(a.arrival, b.arrival);
    }
  }
}
