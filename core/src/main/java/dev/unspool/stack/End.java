package dev.unspool.stack;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Why a stack ends where it does. Recordings store the ordinal: add at the end only. */
public enum End {
  /** The outermost frame of the thread. */
  ROOT,
  /** The depth that the event or the user asked for. */
  MAX_STACK,
  /** The end of a chain that the kernel or another tool made. */
  CHAIN_END,
  /** The next frame lies beyond the copied part of the stack. */
  DUMP_EXHAUSTED,
  /** The last frame's binary was not found. */
  NO_BINARY,
  /** Only another build of the last frame's binary was found. */
  WRONG_BINARY,
  /** No table covers the last frame, and no other method gave a caller that could be verified. */
  NO_TABLE,
  /** The table is damaged, or leads to something that cannot be a caller. */
  BAD_TABLE,
  /** Nothing is mapped at the last frame's address. */
  UNMAPPED,
  /** The callers are on another stack than the one that was copied. */
  STACK_SWITCH,
  /** The sample lacks the registers that the walk needs. */
  NO_REGISTERS,
  /** The whole stack was found, but a sample of 64 KB has no room for its outer frames. */
  RECORD_FULL,
  /** The table reads from just below the stack pointer, which no sample copies. */
  RED_ZONE,
  /**
   * The stack of a precise sample was copied later than its instruction ran, and does not fit it.
   */
  SKID,
  /** Frames of a runtime are missing, above the last frame or between those that are there. */
  FRAMES_MISSING,
  /** The last frame is in a runtime whose layout is unknown, or which could not be read at all. */
  UNKNOWN_RUNTIME;

  private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

  /** True when callers are missing against the user's wish. */
  public boolean isCut() {
    return this != ROOT && this != MAX_STACK && this != CHAIN_END;
  }

  /** The name that users see, such as {@code dump-exhausted}. */
  public String label() {
    return label;
  }

  public static @Nullable End labelled(String label) {
    for (End value : values()) {
      if (value.label.equals(label)) {
        return value;
      }
    }
    return null;
  }
}
