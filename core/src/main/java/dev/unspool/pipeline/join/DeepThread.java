package dev.unspool.pipeline.join;

import dev.unspool.base.Extent;
import dev.unspool.pipeline.join.CutStack.Continuation;
import dev.unspool.stack.End;
import dev.unspool.unwind.Frames;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A running thread whose stacks outrun their dumps. It has its stack read, and finds out what each
 * reading says of the samples around it.
 *
 * <p>A thread that has returned leaves its old return addresses behind, so a reading by itself may
 * show a stack that never was. But a function cannot be called anew without a write to the slot of
 * its return address. If a watchpoint on that slot stays silent from a reading until after a
 * sample, the sample's frame is the one that was alive at the reading, and so are all its callers.
 *
 * <p>Any other reading is only a sighting. It counts if it lies between two cut samples that are
 * one interval apart, so that the thread ran all the while. Readings then fall on its callers in
 * the same proportions as samples do. A thread that sleeps, or waits for a CPU, is mostly read in
 * the function that it sleeps in.
 */
public final class DeepThread {
  private static final int FIRST_READ = 128 << 10;
  private static final int MAX_MARGIN = 64 << 10;
  private static final int PAGE = 4096;

  /** A frame has its saved registers this close below its return address. */
  private static final int SAVED_REGISTERS = 256;

  /** Shorter runs are not worth a watch. */
  private static final int SHORTEST_RUN = 3;

  /** The part that is read goes by the dumps of about this long. */
  private static final long MEMORY_NANOS = 100_000_000;

  /** By so much two samples may be further apart than their interval, in a thread that has run. */
  private static final double SLACK = 1.5;

  /** {@code since} is the time of the cut sample just before it, or else its own. */
  private record Waiting(
      CutStack cut, long since, long interval, long lacking, Continuation continuation) {}

  private final int tid;
  private final StackReader reader;
  private final List<StackReading> readings = new ArrayList<>();
  private final ArrayDeque<Waiting> waiting = new ArrayDeque<>();
  private final StackShapes shapes = new StackShapes();
  private final Frames walked = new Frames();
  private @Nullable Waiting last;
  private int runLength;

  private boolean wasRead;
  private long watchedSlot;
  private long pagedIn;

  // The range of the addresses that its recent dumps have lacked, and the end of its stack.
  private long lowest;
  private long highest;
  private long rangeSince;
  private long top;

  // The last walk, which serves again while neither the sample nor the bytes change.
  private @Nullable Waiting walkedFor;
  private @Nullable ByteBuffer walkedBytes;
  private @Nullable UserStack walkedStack;

  public DeepThread(int tid, StackReader reader) {
    this.tid = tid;
    this.reader = reader;
  }

  /**
   * Takes its next sample.
   *
   * @param interval the running time between two samples, or 0 if its event does not measure time
   * @param lacking the address that the walk needed and the dump did not have
   */
  public void add(CutStack cut, long interval, long lacking, Continuation continuation) {

    long since = last == null ? cut.time : last.cut().time;
    shapes.addSample(cut.stack);
    runLength++;
    watchedSlot =
        watchedSlot == 0 || (last != null && last.lacking() == lacking) ? lacking : watchedSlot;
    last = new Waiting(cut, since, interval, lacking, continuation);
    Extent part = partToRead(lacking, cut.time);
    if (runLength >= SHORTEST_RUN) {
      reader.watch(tid, part, watchedSlot);
    }
    waiting.add(last);
    settle();
  }

  /** For a dump that may have ended at a page that is not present: later ones will not. */
  public void pageIn(long sp, int copied, int wanted) {
    long end = sp + copied;
    if (end % PAGE == 0 && end != pagedIn) {
      pagedIn = end;
      reader.pageIn(tid, new Extent(end, end + wanted));
    }
  }

  /** For a sample of it that is whole. */
  public void endRun() {

    runLength = 0;
    last = null;
  }

  /** The sample is about to be passed on, after which it cannot be unwound again. */
  public void release(CutStack cut) {
    if (!waiting.isEmpty() && waiting.getFirst().cut().time <= cut.time) {
      settle();
      waiting.removeIf(other -> other.cut().time <= cut.time);
    }
    if (shapes.isUnusual(cut.stack)) {
      cut.noteUnusual();
    }
  }

  /** A stack whose depth has varied may soon be deeper by as much again. */
  private Extent partToRead(long lacking, long time) {
    if (top <= lacking || top - lacking > StackWatcher.LARGEST_READ) { // another stack
      lowest = highest = lacking;
      top = lacking + FIRST_READ;
    } else if (time - rangeSince > MEMORY_NANOS) {
      rangeSince = time;
      highest = lacking + (highest - lowest) / 2;
      lowest = lacking;
    }
    lowest = Math.min(lowest, lacking);
    highest = Math.max(highest, lacking);
    return new Extent(lowest - Math.min(highest - lowest, MAX_MARGIN) - SAVED_REGISTERS, top);
  }

  /** Deals with the samples that a reading has followed. */
  private void settle() {
    reader.takeReadings(tid, readings);
    while (!waiting.isEmpty()) {
      Waiting sample = waiting.getFirst();
      long time = sample.cut().time;
      int after = 0;
      while (after < readings.size() && readings.get(after).time() < time) {
        after++;
      }
      if (after == readings.size()) {
        break;
      }
      waiting.removeFirst();

      for (int i = 0; i < after; i++) {
        count(readings.get(i), sample);
      }
      int before = after > 0 && readings.get(after - 1).until() > time ? after - 2 : after - 1;
      wasRead |= before >= 0;
      if (wasRead) {
        sample.cut().noteWatch();
      }
      if (before >= 0) {
        prove(sample, readings.get(before), readings.get(after));
      }
      readings.subList(0, Math.max(0, before)).clear();
    }
  }

  private void count(StackReading reading, Waiting sample) {
    CutStack cut = sample.cut();
    long gap = cut.time - sample.since() - (reading.until() - reading.time());
    if (reading.time() > sample.since()
        && reading.until() <= cut.time
        && gap <= SLACK * sample.interval()
        && sight(reading, sample) != CallerHistory.UNKNOWN) {
      shapes.addReading(cut.stack);
    }
  }

  private void prove(Waiting sample, StackReading before, StackReading after) {
    StackReading.Watched watched = before.watched();
    if (watched != null && watched.slot() == sample.lacking() && watched.equals(after.watched())) {
      int path = sight(before, sample);
      // The second look costs little, and catches a virtual machine whose debug registers are dead.
      if (path != CallerHistory.UNKNOWN && path == sight(after, sample)) {
        sample.cut().prove(path);
      }
    }
  }

  /** Notes the path that a reading gives the sample's outermost frame. */
  @SuppressWarnings("ReferenceEquality") // see StackReading.bytes
  private int sight(StackReading reading, Waiting sample) {
    UserStack sampled = sample.cut().stack;
    if (sample != walkedFor || reading.bytes() != walkedBytes) {
      walkedFor = sample;
      walkedBytes = reading.bytes();
      walkedStack = walk(reading, sample);
    }
    CutStack cut = sample.cut();
    return walkedStack == null
        ? CallerHistory.UNKNOWN
        : cut.history.addReading(cut.task, walkedStack, sampled.depth() - 1);
  }

  private @Nullable UserStack walk(StackReading reading, Waiting sample) {
    UserStack sampled = sample.cut().stack;
    walked.truncate(0);
    End end = sample.continuation().unwind(reading, walked);
    boolean wasFilled = reading.address() + reading.bytes().limit() == top;
    if (end == End.DUMP_EXHAUSTED && wasFilled && walked.size() > sampled.depth()) {
      top = lowest + Math.min(4 * (top - lowest), StackWatcher.LARGEST_READ / 2);
    }
    if (end != End.ROOT || walked.size() < sampled.depth()) {
      return null;
    }
    long root = walked.stackPointer(walked.size() - 1);
    top = root == 0 ? top : root + PAGE;
    return new UserStack(walked, 0, walked.size() - 1, sampled.leaf());
  }
}
