package dev.unspool.pipeline.join;

import dev.unspool.base.PairIndex;
import dev.unspool.process.Task;
import java.util.Arrays;

/**
 * Which callers each frame of each thread has been seen with. A frame is known by its address and
 * its stack pointer; a path is a frame together with all its callers.
 */
public final class CallerHistory {
  /** What the outermost frame has for its caller. */
  public static final int ROOT = -1;

  public static final int UNKNOWN = -2;

  /** Past this many frames and paths a new history is begun, which bounds a long run's memory. */
  private static final int CAPACITY = 1 << 17;

  /** The frames of a thread's last stack, from its root. */
  private static final class LastStack {
    private int[] frames = new int[0];
    private long[] places = new long[0];
    private int depth;
    private int task = -1;

    void add(int frame, long place) {
      if (depth == frames.length) {
        frames = Arrays.copyOf(frames, 2 * depth + 16);
        places = Arrays.copyOf(places, frames.length);
      }
      frames[depth] = frame;
      places[depth++] = place;
    }
  }

  private final LastStack[] lastStacks = new LastStack[256];
  private final PairIndex paths = new PairIndex(); // (the caller's path, a step)
  private final PairIndex places = new PairIndex(); // (task, place), which numbers the frames
  final Sightings sightings = new Sightings();

  public CallerHistory() {
    Arrays.setAll(lastStacks, _ -> new LastStack());
  }

  /** Notes a sample that is whole. */
  public void addSample(Task task, UserStack stack) {
    var _ = add(task, stack, 0, true);
  }

  /** Notes a reading from its root down to the frame {@code inner}, and gives that frame's path. */
  int addReading(Task task, UserStack stack, int inner) {
    return add(task, stack, inner, false);
  }

  private int add(Task task, UserStack stack, int inner, boolean isSample) {
    LastStack last = lastStacks[task.number() % lastStacks.length];
    int known = paths.size();
    int shared = last.task == task.number() ? addShared(last, stack, inner, isSample) : 0;
    int path = shared == 0 ? ROOT : sightings.latestPath(last.frames[shared - 1]);
    last.task = task.number();
    last.depth = shared;
    for (int frame = stack.depth() - 1 - shared; frame >= inner; frame--) {
      long place = stack.place(frame);
      path = paths.intern(path, stack.step(frame));
      int number = places.intern(task.number(), place);
      sightings.add(number, path, isSample);
      last.add(number, place);
    }
    for (int depth = 0; isSample && paths.size() > known && depth < last.depth; depth++) {
      sightings.addNovelty(last.frames[depth]);
    }
    return path;
  }

  /** A stack mostly starts as its thread's last did, and that part needs no look-up. */
  private int addShared(LastStack last, UserStack stack, int inner, boolean isSample) {
    int root = stack.depth() - 1;
    int most = Math.min(last.depth, root + 1 - inner);
    int depth = 0;
    for (; depth < most && last.places[depth] == stack.place(root - depth); depth++) {
      sightings.repeat(last.frames[depth], isSample);
    }
    return depth;
  }

  /** Notes that a cut stack has been seen with this path for its outermost frame. */
  void confirm(Task task, UserStack cut, int path) {
    int outermost = outermostOf(task, cut);
    if (outermost != PairIndex.ABSENT) {
      sightings.addStack(outermost);
      if (!isConfirmed(cut, path)) {
        sightings.addNovelty(outermost);
      }
    }
    for (int frame = cut.depth() - 2, callers = path; frame >= 0; frame--) {
      callers = paths.intern(callers, cut.step(frame));
    }
  }

  /** Whether that has happened, or the same stack has been seen whole. */
  boolean isConfirmed(UserStack cut, int outermost) {
    int path = outermost;
    for (int frame = cut.depth() - 2; frame >= 0 && path >= 0; frame--) {
      path = paths.find(path, cut.step(frame));
    }
    return path >= 0;
  }

  /** The number of its outermost frame in the sightings, or {@link PairIndex#ABSENT}. */
  int outermostOf(Task task, UserStack cut) {
    return places.find(task.number(), cut.place(cut.depth() - 1));
  }

  public long address(int path) {
    return paths.second(path) >>> 1;
  }

  public boolean isReturn(int path) {
    return (paths.second(path) & 1) != 0;
  }

  public int caller(int path) {
    return paths.first(path);
  }

  public boolean isFull() {
    return paths.size() + places.size() > CAPACITY;
  }
}
