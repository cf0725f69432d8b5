package dev.unspool.pipeline.join;

import com.carrotsearch.hppc.IntHashSet;
import dev.unspool.base.PairIndex;
import dev.unspool.process.Task;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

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

  /** A frame with more candidates than this is joined only by proof. */
  static final int MAX_CANDIDATES = 4;

  /** Stacks are repetitive if fewer than one in so many is new. */
  static final int REPETITIONS = 20;

  /** What has been seen of one frame. */
  static final class Sightings {
    private final long place;
    private int path; // that of the latest
    private int count;
    private @Nullable IntHashSet candidates; // once there is more than one

    // The samples with it that were whole or proven, and those of them whose stacks were new.
    private int stacks;
    private int novelStacks;

    private Sightings(long place, int path) {
      this.place = place;
      this.path = path;
    }

    int count() {
      return count;
    }

    /** The paths that it has been seen with, or more than {@link #MAX_CANDIDATES} of them. */
    int[] candidates() {
      return candidates == null ? new int[] {path} : candidates.toArray();
    }

    /** Whether so few stacks above it are new that a new one hints at another caller. */
    boolean isRepetitive() {
      return stacks > REPETITIONS * novelStacks;
    }

    private void add(int seen) {
      if (seen != path && (candidates == null || candidates.size() <= MAX_CANDIDATES)) {
        candidates = candidates == null ? IntHashSet.from(path) : candidates;
        candidates.add(seen);
      }
      path = seen;
      count++;
    }
  }

  /** The frames of a thread's last stack, from its root. */
  private static final class LastStack {
    private Sightings[] frames = new Sightings[0];
    private int depth;
    private int task = -1;

    void add(Sightings frame) {
      if (depth == frames.length) {
        frames = Arrays.copyOf(frames, 2 * depth + 16);
      }
      frames[depth++] = frame;
    }
  }

  private final LastStack[] lastStacks = new LastStack[64];
  private final PairIndex paths = new PairIndex(); // (the caller's path, a step)
  private final PairIndex places = new PairIndex(); // (task, place)
  private final List<Sightings> sightings = new ArrayList<>(); // in the order of the places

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
    int path = shared == 0 ? ROOT : last.frames[shared - 1].path;
    last.task = task.number();
    last.depth = shared;
    for (int frame = stack.depth() - 1 - shared; frame >= inner; frame--) {
      long place = stack.place(frame);
      path = paths.intern(path, stack.step(frame));
      int number = places.intern(task.number(), place);
      if (number == sightings.size()) {
        sightings.add(new Sightings(place, path));
      }
      Sightings seen = sightings.get(number);
      seen.add(path);
      seen.stacks += isSample ? 1 : 0;
      last.add(seen);
    }
    for (int depth = 0; isSample && paths.size() > known && depth < last.depth; depth++) {
      last.frames[depth].novelStacks++;
    }
    return path;
  }

  /** A stack mostly starts as its thread's last did, and that part needs no look-up. */
  private static int addShared(LastStack last, UserStack stack, int inner, boolean isSample) {
    Sightings[] frames = last.frames;
    int root = stack.depth() - 1;
    int most = Math.min(last.depth, root + 1 - inner);
    int stacks = isSample ? 1 : 0;
    int depth = 0;
    for (; depth < most && frames[depth].place == stack.place(root - depth); depth++) {
      frames[depth].count++;
      frames[depth].stacks += stacks;
    }
    return depth;
  }

  /** Notes that a cut stack has been seen with this path for its outermost frame. */
  void confirm(Task task, UserStack cut, int path) {
    Sightings outermost = ofOutermost(task, cut);
    if (outermost != null) {
      outermost.stacks++;
      outermost.novelStacks += isConfirmed(cut, path) ? 0 : 1;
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

  @Nullable Sightings ofOutermost(Task task, UserStack cut) {
    int number = places.find(task.number(), cut.place(cut.depth() - 1));
    return number < 0 ? null : sightings.get(number);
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
