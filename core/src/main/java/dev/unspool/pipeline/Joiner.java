package dev.unspool.pipeline;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.RecordType;
import dev.unspool.pipeline.join.CallerHistory;
import dev.unspool.pipeline.join.CutStack;
import dev.unspool.pipeline.join.DeepThread;
import dev.unspool.pipeline.join.StackReader;
import dev.unspool.pipeline.join.UserStack;
import dev.unspool.process.AddressSpace;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import dev.unspool.unwind.Frames;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Completes the stacks that outran their dumps. Each is held for a while first: what comes after it
 * often shows that its outermost frame has more than one set of callers.
 */
final class Joiner implements AutoCloseable {
  private static final int HELD_RECORDS = 4096;
  private static final int HELD_LIVE_RECORDS = 16384;
  private static final long HELD_NANOS = 400_000_000;
  private static final long SECOND = 1_000_000_000;
  private static final int MAX_DEEP_THREADS = 1024;

  private record Held(Batch batch, long since, long bytes, boolean hasCuts) {}

  private record Leaf(AddressSpace space, long pc, long function) {}

  private final @Nullable Leaf[] leaves = new Leaf[1024];
  private final ArrayDeque<Held> held = new ArrayDeque<>();
  private final IntObjectHashMap<DeepThread> deepThreads = new IntObjectHashMap<>();
  private final UserStack whole = new UserStack(new Frames(), 0, 0, 0);
  private final SampleUnwinder unwinder;
  private final @Nullable StackReader reader;
  private final int maxDepth;
  private final long mostBytes;
  private CallerHistory history = new CallerHistory();
  private int heldRecords;
  private long heldBytes;

  /** {@code reader} is null for a stored recording. */
  Joiner(SampleUnwinder unwinder, @Nullable StackReader reader, int maxDepth) {
    this.unwinder = unwinder;
    this.reader = reader;
    this.maxDepth = maxDepth;
    // From half of the limit dumps are shortened, and then there would be ever more to hold.
    mostBytes = reader == null ? Long.MAX_VALUE : BacklogLimit.bytes() / 4;
  }

  void add(Batch batch) {
    if (history.isFull() || deepThreads.size() > MAX_DEEP_THREADS) {
      history = new CallerHistory();
      deepThreads.clear();
    }
    boolean hasCuts = false;
    long bytes = 0;
    for (int i = 0; i < batch.size(); i++) {
      Sample sample = batch.get(i);
      sample.cut = null;
      bytes += sample.record.size();
      if (!sample.isSample()) {
        if (sample.record.type() == RecordType.EXIT) {
          deepThreads.remove(sample.task.tid());
        }
      } else if (sample.fields().hasDump() && sample.firstUser <= sample.last()) {
        hasCuts |= sample.end == End.DUMP_EXHAUSTED;
        add(sample);
      }
    }
    heldRecords += batch.size();
    heldBytes += bytes;
    held.add(new Held(batch, System.nanoTime(), bytes, hasCuts));
  }

  private void add(Sample sample) {
    DeepThread thread = deepThreads.get(sample.task.tid());
    if (thread == null && reader != null && sample.end == End.DUMP_EXHAUSTED) {
      thread = new DeepThread(sample.task.tid(), reader);
      deepThreads.put(sample.task.tid(), thread);
    }
    long time = sample.fields().time();
    long pc = sample.frames().address(sample.firstUser);
    long leaf = thread == null ? pc : functionOf(sample, pc);
    if (sample.end == End.DUMP_EXHAUSTED) {
      UserStack stack = new UserStack(sample.frames(), sample.firstUser, sample.last(), leaf);
      sample.cut = new CutStack(sample.task, time, stack, history);
      if (thread != null) {
        int depth = sample.last() + 1 - sample.firstUser;
        thread.pageIn(
            sample.frames().stackPointer(sample.firstUser),
            sample.fields().stackSize(),
            (int) sample.event.attr().get(Attr.Field.SAMPLE_STACK_USER));
        thread.add(
            sample.cut,
            intervalOf(sample),
            unwinder.lacking(sample),
            (reading, out) -> unwinder.unwind(sample, depth, reading, out));
      }
    } else if (sample.end == End.ROOT) {
      whole.set(sample.frames(), sample.firstUser, sample.last(), leaf);
      history.addSample(sample.task, whole);
      if (thread != null) {
        thread.endRun();
      }
    }
  }

  /**
   * To find a function takes longer than to unwind a sample, and most samples hit few addresses.
   */
  @SuppressWarnings("ReferenceEquality") // a space never changes
  private long functionOf(Sample sample, long pc) {
    int slot = (int) pc & (leaves.length - 1);
    Leaf known = leaves[slot];
    if (known == null || known.pc() != pc || known.space() != sample.space) {
      known = new Leaf(sample.space, pc, unwinder.functionOf(sample, pc));
      leaves[slot] = known;
    }
    return known.function();
  }

  /** The running time from one sample to the next, or 0 for an event that comes when it will. */
  private static long intervalOf(Sample sample) {
    Attr attr = sample.event.attr();
    if (sample.event.isTime()) {
      return sample.event.isOffCpu() ? 0 : sample.period();
    }
    boolean isSteady =
        attr.get(Attr.Field.TYPE) == Event.HARDWARE && attr.get(Attr.Field.FREQ) != 0;
    return isSteady ? SECOND / Math.max(1, attr.get(Attr.Field.SAMPLE_PERIOD)) : 0;
  }

  /** The oldest batch, completed, if it has waited long enough or nothing more will come. */
  @Nullable Batch poll(boolean isEnd) {
    Held oldest = held.peek();
    if (oldest == null) {
      return null;
    }
    boolean isDue =
        reader == null
            ? heldRecords > HELD_RECORDS
            : heldRecords > HELD_LIVE_RECORDS
                || heldBytes > mostBytes
                || System.nanoTime() - oldest.since() > HELD_NANOS;
    if (oldest.hasCuts() && !isDue && !isEnd) {
      return null;
    }
    Batch batch = held.remove().batch();
    heldRecords -= batch.size();
    heldBytes -= oldest.bytes();
    for (int i = 0; oldest.hasCuts() && i < batch.size(); i++) {
      Sample sample = batch.get(i);
      if (sample.cut != null) {
        complete(sample, sample.cut);
        sample.cut = null; // or a batch that is not in use would keep its history alive
      }
    }
    return batch;
  }

  private void complete(Sample sample, CutStack cut) {
    DeepThread thread = deepThreads.get(sample.task.tid());
    if (thread != null) {
      thread.release(cut);
    }
    int path = reader == null ? cut.pathBySamples() : cut.pathByReadings();
    if (path == CallerHistory.UNKNOWN) {
      return;
    }
    CallerHistory known = cut.history();
    Frames frames = sample.frames();
    sample.moveToEnd();
    Origin origin = cut.isProven() ? Origin.READ_LATER : Origin.JOINED;
    int limit = StackBuilder.limit(sample.event, maxDepth);
    int caller = known.caller(path);
    while (caller != CallerHistory.ROOT && frames.size() - sample.first < limit) {
      long address = known.address(caller);
      frames.add(sample.space.at(address), address, known.isReturn(caller), 0, origin);
      caller = known.caller(caller);
    }
    sample.depth = frames.size() - sample.first;
    sample.end = caller == CallerHistory.ROOT ? End.ROOT : End.MAX_STACK;
  }

  @Override
  public void close() {
    if (reader != null) {
      reader.close();
    }
  }
}
