package dev.unspool.record.step;

import java.util.random.RandomGenerator;

/**
 * How far the emulator has proved right for this program, and so how much of a trace the thread has
 * to confirm. Each hit of a breakpoint costs up to 30 microseconds in a virtual machine, and a
 * short loop has one for each entry.
 */
final class Confidence {
  enum Level {
    /** The thread runs only as far as the emulator needs it to. */
    TRUSTING,
    /** It runs to the end of the trace, and must arrive as foreseen. */
    CHECKING,
    /** It is stopped at each decision that another thread could change. */
    CAREFUL
  }

  /** So many traces in a row must have been confirmed, and from then on one in so many. */
  private static final int CHECKS = 16;

  private static final int RACE_MEMORY = 8;

  private int confirmed;
  private double races;

  /**
   * Once most samples have had to begin again, most begin with care. The others see if that still
   * holds.
   */
  Level next(RandomGenerator random) {
    if (races > 0.5) {
      return random.nextInt(RACE_MEMORY) != 0 ? Level.CAREFUL : Level.CHECKING;
    }
    return confirmed >= CHECKS && random.nextInt(CHECKS) != 0 ? Level.TRUSTING : Level.CHECKING;
  }

  void note(Level level, boolean wasRetraced) {
    if (level == Level.CHECKING || (level == Level.TRUSTING && wasRetraced)) {
      confirmed = wasRetraced ? 0 : Math.min(CHECKS, confirmed + 1);
      races += ((wasRetraced ? 1 : 0) - races) / 4;
    }
  }
}
