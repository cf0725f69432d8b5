package dev.unspool.record.step;

import dev.unspool.isa.Emulator;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The loops in one trace, and their induction variables: registers that each turn adds the same to.
 */
final class Loops {
  private static final int REGISTERS = 16;
  private static final int LEAST_PASSES = 3;

  /** A trace with more has no loop that fills it. */
  private static final int MOST_LOOPS = 8;

  static final class Loop {
    /** The target of its backward branch. */
    final long header;

    // At the last pass.
    private final long[] values = new long[REGISTERS];
    private final long[] strides = new long[REGISTERS];
    private int counters = -1; // a bit for each register
    private int passes;
    private int firstEntry;
    private int lastEntry;

    private Loop(long header) {
      this.header = header;
    }

    private void pass(int entry, long[] now, int known) {
      counters &= known;
      for (int i = 0; i < REGISTERS; i++) {
        long stride = now[i] - values[i];
        if (passes > 0 && (stride == 0 || (passes > 1 && stride != strides[i]))) {
          counters &= ~(1 << i);
        }
        strides[i] = stride;
        values[i] = now[i];
      }
      firstEntry = passes++ == 0 ? entry : firstEntry;
      lastEntry = entry;
    }

    /**
     * The entries since an earlier trace of this loop, if it has not begun again in between; or 0.
     * A register that wraps around shows too few turns, so the most count.
     */
    double entriesSince(Loop earlier) {
      long turns = 0;
      for (int i = 0; i < REGISTERS; i++) {
        long distance = values[i] - earlier.values[i];
        if (((counters & earlier.counters) >> i & 1) != 0
            && strides[i] == earlier.strides[i]
            && distance % strides[i] == 0) {
          turns = Math.max(turns, distance / strides[i]);
        }
      }
      return (double) turns * (lastEntry - firstEntry) / (passes - 1);
    }
  }

  private final List<Loop> loops = new ArrayList<>();
  private final long[] registers = new long[REGISTERS];

  /** The trace's entry of this number has led back to a header. */
  void pass(long header, int entry, Emulator state) {
    Loop found = null;
    for (Loop loop : loops) {
      found = loop.header == header ? loop : found;
    }
    if (found == null && loops.size() < MOST_LOOPS) {
      found = new Loop(header);
      loops.add(found);
    }
    if (found != null) {
      found.pass(entry, registers, state.copyRegisters(registers));
    }
  }

  /** The outermost that has turned a few times, over at least so many entries. */
  @Nullable Loop spanning(int entries) {
    Loop best = null;
    for (Loop loop : loops) {
      if (loop.passes >= LEAST_PASSES
          && loop.lastEntry - loop.firstEntry >= entries
          && (best == null || loop.header < best.header)) {
        best = loop;
      }
    }
    return best;
  }
}
