package dev.unspool.pipeline;

import dev.unspool.base.PairIndex;
import dev.unspool.process.Task;
import dev.unspool.unwind.Frames;
import java.util.ArrayList;
import java.util.Arrays;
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
    private final long key;
    final int path;

    /** How many spells the frame had before this one. */
    final int changes;

    final long from;
    long until;
    int sightings;

    private Spell(long key, int path, int changes, long from) {
      this.key = key;
      this.path = path;
      this.changes = changes;
      this.from = from;
    }
  }

  /** The spells of a thread's last whole stack, from its root. */
  private static final class LastStack {
    private final List<Spell> spells = new ArrayList<>();
    private int task = -1;

    List<Spell> of(Task asker) {
      if (task != asker.number()) {
        task = asker.number();
        spells.clear();
      }
      return spells;
    }
  }

  private final LastStack[] lastStacks = new LastStack[64];
  private final PairIndex paths = new PairIndex(); // (caller's path, address and if it is a return)
  private final PairIndex places = new PairIndex(); // (task, stack pointer and address)
  private final List<Spell> spells = new ArrayList<>(); // the latest of each place

  Ancestries() {
    Arrays.setAll(lastStacks, _ -> new LastStack());
  }

  /** Notes a whole stack, from its root at {@code outer} down to {@code inner}. */
  void learn(Task task, Frames frames, int inner, int outer, long time) {
    // A thread's stack mostly starts as its last one did, and that part needs no look-up.
    int slot = task.number() % lastStacks.length;
    List<Spell> last = lastStacks[slot].of(task);
    int path = ROOT;
    for (int frame = outer, depth = 0; frame >= inner; frame--, depth++) {
      long key = key(frames, frame);
      if (depth == last.size() || last.get(depth).key != key) {
        while (last.size() > depth) {
          last.removeLast();
        }
        long step = frames.address(frame) << 1 | (frames.isReturn(frame) ? 1 : 0);
        last.add(spellOf(task, key, paths.intern(path, step), time));
      }
      Spell spell = last.get(depth);
      spell.until = Math.max(spell.until, time);
      spell.sightings++;
      path = spell.path;
    }
  }

  /** The spell of a frame that has just been seen with this path. */
  private Spell spellOf(Task task, long key, int path, long time) {
    int place = places.intern(task.number(), key);
    if (place == spells.size()) {
      spells.add(new Spell(key, path, 0, time));
    } else if (spells.get(place).path != path) {
      spells.set(place, new Spell(key, path, spells.get(place).changes + 1, time));
    }
    return spells.get(place);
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
