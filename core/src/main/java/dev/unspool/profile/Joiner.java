package dev.unspool.profile;

import com.carrotsearch.hppc.LongLongHashMap;
import dev.unspool.unwind.End;
import dev.unspool.unwind.Frames;
import dev.unspool.unwind.Origin;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Completes the stacks that outran their dumps, from whole stacks of the same thread and from the
 * live process. A cut stack is held for a while first: what comes after it often shows that its
 * outer frames have more than one ancestry, and then it stays cut.
 */
final class Joiner {
  private static final int HELD_RECORDS = 4096;
  private static final int HELD_LIVE_RECORDS = 16384;
  private static final long HELD_NANOS = 400_000_000;

  /** Two looks at a live stack that are closer than this tell no more than one. */
  private static final long READ_INTERVAL_NANOS = 5_000_000;

  private record Held(Batch batch, long since, boolean hasCuts) {}

  private final Ancestries ancestries = new Ancestries();
  private final ArrayDeque<Held> held = new ArrayDeque<>();
  private final LongLongHashMap lastReads = new LongLongHashMap();
  private final @Nullable LiveStack live;
  private final int maxDepth;
  private int heldRecords;

  Joiner(@Nullable LiveStack live, int maxDepth) {
    this.live = live;
    this.maxDepth = maxDepth;
  }

  void add(Batch batch) {
    ancestries.forgetIfFull();
    lastReads.clear();
    boolean hasCuts = false;
    for (int i = 0; i < batch.size(); i++) {
      Sample sample = batch.get(i);
      if (isFromDump(sample, End.ROOT)) {
        ancestries.learn(sample.task, sample.frames(), sample.firstUser, sample.last());
      } else if (isFromDump(sample, End.DUMP_EXHAUSTED)) {
        hasCuts = true;
        sample.isReadLater = live != null && readLater(sample, live);
      }
    }
    heldRecords += batch.size();
    held.add(new Held(batch, System.nanoTime(), hasCuts));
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
      if (isFromDump(batch.get(i), End.DUMP_EXHAUSTED)) {
        join(batch.get(i));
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
    if (ancestries.pathOf(sample.task, sample.frames(), sample.last()) == Ancestries.AMBIGUOUS) {
      return false;
    }
    long key = Ancestries.key(sample.frames(), sample.last());
    long now = System.nanoTime();
    if (lastReads.containsKey(key) && now - lastReads.get(key) < READ_INTERVAL_NANOS) {
      return false;
    }
    lastReads.put(key, now);
    Frames whole = from.complete(sample);
    if (whole != null) {
      ancestries.learn(sample.task, whole, 0, whole.size() - 1);
    }
    return whole != null;
  }

  private void join(Sample sample) {
    Frames frames = sample.frames();
    int path = ancestries.pathOf(sample.task, frames, sample.last());
    if (path < 0) {
      return;
    }
    int callers = ancestries.caller(path);
    int first = frames.size();
    frames.addCopy(sample.first, sample.depth);
    Origin origin = sample.isReadLater ? Origin.READ_LATER : Origin.JOINED;
    int limit = StackBuilder.limit(sample.event, maxDepth);
    for (;
        callers != Ancestries.ROOT && frames.size() - first < limit;
        callers = ancestries.caller(callers)) {
      long address = ancestries.address(callers);
      frames.add(sample.space.at(address), address, ancestries.isReturn(callers), 0, origin);
    }
    sample.firstUser += first - sample.first;
    sample.first = first;
    sample.depth = frames.size() - first;
    sample.end = callers == Ancestries.ROOT ? End.ROOT : End.MAX_STACK;
  }
}
