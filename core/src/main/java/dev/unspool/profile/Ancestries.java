package dev.unspool.profile;

import dev.unspool.base.PairIndex;
import dev.unspool.process.Task;
import dev.unspool.unwind.Frames;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which callers each frame of each thread has been seen with. A frame is known by its address and
 * its stack pointer; a path is a frame together with all its callers.
 */
final class Ancestries {
  /** What the outermost frame has for its caller. */
  static final int ROOT = -1;

  /** Past this many frames everything is forgotten, which bounds the memory of a long run. */
  private static final int CAPACITY = 1 << 17;

  /** An unbroken series of sightings of one frame with one path. */
  static final class Spell {
    final int path;

    /** How many spells the frame had before this one. */
    final int changes;

    final long from;
    long until;
    int sightings;

    private Spell(int path, int changes, long from) {
      this.path = path;
      this.changes = changes;
      this.from = from;
    }
  }

  private final PairIndex paths = new PairIndex(); // (caller's path, address and if it is a return)
  private final PairIndex places = new PairIndex(); // (task, stack pointer and address)
  private final List<Spell> spells = new ArrayList<>(); // the latest of each place

  /** Notes a whole stack, from its root at {@code outer} down to {@code inner}. */
  void learn(Task task, Frames frames, int inner, int outer, long time) {
    int path = ROOT;
    for (int frame = outer; frame >= inner; frame--) {
      path = paths.intern(path, frames.address(frame) << 1 | (frames.isReturn(frame) ? 1 : 0));
      int place = places.intern(task.number(), key(frames, frame));
      if (place == spells.size()) {
        spells.add(new Spell(path, 0, time));
      }
      Spell spell = spells.get(place);
      if (spell.path != path && spell.changes <= Joiner.MAX_CHANGES) {
        spell = new Spell(path, spell.changes + 1, time);
        spells.set(place, spell);
      }
      spell.until = Math.max(spell.until, time);
      spell.sightings++;
    }
  }

  @Nullable Spell latest(Task task, Frames frames, int frame) {
    int place = places.find(task.number(), key(frames, frame));
    return place < 0 ? null : spells.get(place);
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

  boolean isFull() {
    return paths.size() + places.size() > CAPACITY;
  }

  static long key(Frames frames, int frame) {
    return frames.stackPointer(frame) * 0x9e3779b97f4a7c15L + frames.address(frame);
  }
}
