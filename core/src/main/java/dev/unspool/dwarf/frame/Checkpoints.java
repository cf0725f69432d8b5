package dev.unspool.dwarf.frame;

import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.FrameSection.Fde;
import java.util.ArrayList;
import java.util.List;

/**
 * A long function's call frame program, paused at even steps. A row is found from the nearest
 * pause: a compiler's largest functions have thousands of instructions, and as many call sites.
 */
final class Checkpoints {
  /** A program of fewer bytes is run from its start. */
  static final int LONG_PROGRAM = 256;

  private static final int LEAST_STEP = 64;

  /** With the rows that each remembers, this bounds their memory. */
  private static final int MOST = 256;

  private final List<FrameProgram> paused = new ArrayList<>();

  Checkpoints(FrameSection section, Fde fde) {
    int step = Math.max(LEAST_STEP, fde.programSize() / MOST);
    FrameProgram program = new FrameProgram(section, fde);
    try {
      do {
        paused.add(program.copy());
      } while (program.runsOn(step));
    } catch (Malformed metAgainByRowsBeyondIt) {
      // The rows before the damage are sound.
    }
  }

  Row rowAt(long address) {
    int low = 0;
    for (int high = paused.size() - 1; low < high; ) {
      int middle = (low + high + 1) >>> 1;
      if (paused.get(middle).isBefore(address)) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return paused.get(low).copy().rowAt(address);
  }
}
