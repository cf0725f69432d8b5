package dev.unspool.profile;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.base.PairIndex;
import dev.unspool.process.Task;
import dev.unspool.unwind.Frames;

/**
 * Which callers each frame of each thread has been seen with. A frame is known by its address and
 * its stack pointer. One that has had two different ancestries has none from then on.
 */
final class Ancestries {
  /** What the outermost frame has for its caller. */
  static final int ROOT = -1;

  static final int UNKNOWN = -2;
  static final int AMBIGUOUS = -3;

  /** An ancestry counts once it has been seen this often. With 1, one join in 30 was wrong. */
  private static final int SIGHTINGS = 4;

  /** Past this many frames everything is forgotten, which bounds the memory of a long run. */
  private static final int CAPACITY = 1 << 19;

  private PairIndex paths = new PairIndex(); // (caller's path, address and whether it is a return)
  private PairIndex places = new PairIndex(); // (task, stack pointer and address)
  private final IntArrayList pathOfPlace = new IntArrayList();
  private final IntArrayList sightings = new IntArrayList();

  /** Notes a whole stack, from its root at {@code outer} down to {@code inner}. */
  void learn(Task task, Frames frames, int inner, int outer) {
    int path = ROOT;
    for (int frame = outer; frame >= inner; frame--) {
      path = paths.intern(path, frames.address(frame) << 1 | (frames.isReturn(frame) ? 1 : 0));
      int place = places.intern(task.number(), key(frames, frame));
      if (place == pathOfPlace.size()) {
        pathOfPlace.add(path);
        sightings.add(0);
      } else if (pathOfPlace.get(place) != path) {
        pathOfPlace.set(place, AMBIGUOUS);
      }
      sightings.buffer[place]++;
    }
  }

  /** The one path from this frame to the root, or {@link #UNKNOWN} or {@link #AMBIGUOUS}. */
  int pathOf(Task task, Frames frames, int frame) {
    int place = places.find(task.number(), key(frames, frame));
    int path = place < 0 ? UNKNOWN : pathOfPlace.get(place);
    return path >= 0 && sightings.get(place) < SIGHTINGS ? UNKNOWN : path;
  }

  long address(int path) {
    return paths.second(path) >>> 1;
  }

  boolean isReturn(int path) {
    return (paths.second(path) & 1) != 0;
  }

  int caller(int path) {
    return paths.first(path);
  }

  /** Paths that were given out earlier are void after this. */
  void forgetIfFull() {
    if (paths.size() + places.size() > CAPACITY) {
      paths = new PairIndex();
      places = new PairIndex();
      pathOfPlace.clear();
      sightings.clear();
    }
  }

  static long key(Frames frames, int frame) {
    return frames.stackPointer(frame) * 0x9e3779b97f4a7c15L + frames.address(frame);
  }
}
