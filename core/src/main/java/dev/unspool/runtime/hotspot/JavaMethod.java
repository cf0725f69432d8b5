package dev.unspool.runtime.hotspot;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import dev.unspool.base.Extent;
import dev.unspool.stack.LanguageFrames;

/** A method's bytecodes and line table, which number its language frames. */
final class JavaMethod {
  private static final int LONG_ENTRY = 0xff;
  private static final int LINE_BITS = 3;

  private final LanguageFrames frames;
  private final int routine;
  private final long bytecodes;
  private final int size;

  /** For each entry, its bytecode index and its line. They need not be in order. */
  private final int[] lines;

  private final IntIntHashMap interpreted = new IntIntHashMap();

  JavaMethod(LanguageFrames frames, String name, String file, Extent code, int[] lines) {
    this.frames = frames;
    this.lines = lines;
    bytecodes = code.start();
    size = (int) (code.end() - code.start());
    routine = frames.numberOf(new LanguageFrames.Routine(name, file, lineOf(0)));
  }

  static int[] readLines(CompressedStream in) {
    IntArrayList lines = new IntArrayList();
    for (int entry, index = 0, line = 0; (entry = in.u8()) != 0; ) {
      index += entry == LONG_ENTRY ? in.signed() : entry >> LINE_BITS;
      line += entry == LONG_ENTRY ? in.signed() : entry & ((1 << LINE_BITS) - 1);
      lines.add(index, line);
    }
    return lines.toArray();
  }

  private int lineOf(int index) {
    int best = -1;
    for (int at = 0; at < lines.length; at += 2) {
      if (lines[at] <= index && (best < 0 || lines[at] > lines[best])) {
        best = at;
      }
    }
    return best < 0 ? 0 : Math.max(0, lines[best + 1]);
  }

  /** Whether an interpreter that runs it can have this bytecode pointer. */
  boolean contains(long pointer) {
    return size == 0
        ? pointer == 0 || pointer == bytecodes
        : pointer - bytecodes >= 0 && pointer - bytecodes < size;
  }

  int frameAt(long pointer) {
    int index = size == 0 ? 0 : (int) (pointer - bytecodes);
    if (!interpreted.containsKey(index)) {
      interpreted.put(index, frameAt(index, LanguageFrames.NONE));
    }
    return interpreted.get(index);
  }

  /** The index is -1 at the method's entry. {@code host} is the frame that has inlined it. */
  int frameAt(int index, int host) {
    return frames.numberOf(routine, lineOf(Math.max(0, index)), host);
  }

  /** Where the line is not known. */
  int frameIn(int host) {
    return frames.numberOf(routine, 0, host);
  }
}
