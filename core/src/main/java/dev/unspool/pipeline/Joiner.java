package dev.unspool.pipeline;

import com.carrotsearch.hppc.LongLongHashMap;
import dev.unspool.pipeline.Ancestries.Spell;
import dev.unspool.unwind.End;
import dev.unspool.unwind.Frames;
import dev.unspool.unwind.Origin;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Completes the stacks that outran their dumps, from whole stacks of the same thread and from the
 * live process. A cut stack is held for a while first: what comes after it often shows that its
 * outermost frame has more than one ancestry. docs/stacks.md gives the rule and its error rate.
 */
final class Joiner {
  /** A frame whose ancestry has changed more often is never joined on. */
  private static final int MAX_CHANGES = 3;

  /** An ancestry counts once it has been seen this often. With 1, one join in 30 was wrong. */
  private static final int SIGHTINGS = 4;

  private static final int HELD_RECORDS = 4096;
  private static final int HELD_LIVE_RECORDS = 16384;
  private static final long HELD_NANOS = 400_000_000;

  /** Two looks at a live stack that are closer than this tell no more than one. */
  private static final long READ_INTERVAL_NANOS = 5_000_000;

  private record Held(Batch batch, long since, boolean hasCuts, Ancestries known) {}

  private final ArrayDeque<Held> held = new ArrayDeque<>();
  private final LongLongHashMap lastReads = new LongLongHashMap();
  private final @Nullable LiveStack live;
  private final int maxDepth;
  private Ancestries ancestries = new Ancestries();
  private int heldRecords;

  /** Our clock less the samples', as the freshest sample so far shows it. */
  private long clockOffset = Long.MAX_VALUE;

  Joiner(@Nullable LiveStack live, int maxDepth) {
    this.live = live;
    this.maxDepth = maxDepth;
  }

  void add(Batch batch) {
    if (ancestries.isFull() || lastReads.size() > 1 << 16) {
      ancestries = new Ancestries();
      lastReads.clear();
    }
    long now = System.nanoTime();
    for (int i = 0; live != null && i < batch.size(); i++) {
      if (batch.get(i).isSample()) {
        clockOffset = Math.min(clockOffset, now - batch.get(i).fields().time());
      }
    }
    boolean hasCuts = false;
    for (int i = 0; i < batch.size(); i++) {
      Sample sample = batch.get(i);
      if (isFromDump(sample, End.ROOT)) {
        ancestries.learn(
            sample.task, sample.frames(), sample.firstUser, sample.last(), sample.fields().time());
      } else if (isFromDump(sample, End.DUMP_EXHAUSTED)) {
        hasCuts = true;
        sample.isReadLater = live != null && readLater(sample, live);
        sample.spell = ancestries.latest(sample.task, sample.frames(), sample.last());
      }
    }
    heldRecords += batch.size();
    held.add(new Held(batch, now, hasCuts, ancestries));
  }

  /** The oldest batch, completed, if it has waited long enough or nothing more will come. */
  @Nullable Batch poll(boolean isEnd) {
    Held oldest = held.peek();
    if (oldest == null) {
      return null;
    }
    boolean isDue =
        live == null
            ? heldRecords > HELD_RECORDS
            : heldRecords > HELD_LIVE_RECORDS || System.nanoTime() - oldest.since() > HELD_NANOS;
    if (oldest.hasCuts() && !isDue && !isEnd) {
      return null;
    }
    Batch batch = held.remove().batch();
    heldRecords -= batch.size();
    for (int i = 0; oldest.hasCuts() && i < batch.size(); i++) {
      Sample sample = batch.get(i);
      Spell spell = isFromDump(sample, End.DUMP_EXHAUSTED) ? trusted(sample, oldest.known()) : null;
      if (spell != null) {
        join(sample, oldest.known(), spell.path);
      }
    }
    return batch;
  }

  private static boolean isFromDump(Sample sample, End end) {
    return sample.isSample()
        && sample.end == end
        && sample.fields().hasDump()
        && sample.firstUser <= sample.last();
  }

  private boolean readLater(Sample sample, LiveStack from) {
    Spell spell = ancestries.latest(sample.task, sample.frames(), sample.last());
    long key = Ancestries.key(sample.frames(), sample.last());
    long now = System.nanoTime();
    if ((spell != null && spell.changes > MAX_CHANGES)
        || (lastReads.containsKey(key) && now - lastReads.get(key) < READ_INTERVAL_NANOS)) {
      return false;
    }
    Frames whole = from.complete(sample);
    lastReads.put(key, System.nanoTime());
    if (whole != null) {
      ancestries.learn(sample.task, whole, 0, whole.size() - 1, now - clockOffset);
    }
    return whole != null;
  }

  private @Nullable Spell trusted(Sample sample, Ancestries known) {
    Spell latest = known.latest(sample.task, sample.frames(), sample.last());
    if (latest == null || latest.changes == 0) {
      return latest != null && latest.sightings >= SIGHTINGS ? latest : null;
    }
    // Steady looks at a live stack can tell a few long phases apart. Chance samples cannot.
    Spell own = sample.spell;
    long time = sample.fields().time();
    return live != null
            && latest.changes <= MAX_CHANGES
            && own != null
            && own.sightings >= SIGHTINGS << latest.changes
            && own.from <= time
            && time <= own.until
        ? own
        : null;
  }

  private void join(Sample sample, Ancestries known, int path) {
    Frames frames = sample.frames();
    sample.moveToEnd();
    Origin origin = sample.isReadLater ? Origin.READ_LATER : Origin.JOINED;
    int limit = StackBuilder.limit(sample.event, maxDepth);
    int caller = known.caller(path);
    for (;
        caller != Ancestries.ROOT && frames.size() - sample.first < limit;
        caller = known.caller(caller)) {
      long address = known.address(caller);
      frames.add(sample.space.at(address), address, known.isReturn(caller), 0, origin);
    }
    sample.depth = frames.size() - sample.first;
    sample.end = caller == Ancestries.ROOT ? End.ROOT : End.MAX_STACK;
  }
}
