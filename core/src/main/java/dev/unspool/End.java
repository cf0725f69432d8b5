package dev.unspool;

/** Why a stack ends where it does. Later releases may add reasons. */
public enum End {
  /** It reaches the outermost frame of its thread. */
  ROOT,
  /** It has the depth that its event or its reader asked for. */
  MAX_STACK,
  /** It is a chain that the kernel or another tool made, which does not say if it is whole. */
  CHAIN_END,
  /** The next frame lies beyond the part of the stack that was copied. */
  DUMP_EXHAUSTED,
  /** The last frame's binary was not found. */
  NO_BINARY,
  /** Only another build of the last frame's binary was found. */
  WRONG_BINARY,
  /** No unwind table covers the last frame, and no caller could be verified in another way. */
  NO_TABLE,
  /** The unwind table is damaged, or leads to something that cannot be a caller. */
  BAD_TABLE,
  /** Nothing was mapped at the last frame's address. */
  UNMAPPED,
  /** The callers are on another stack than the one that was copied. */
  STACK_SWITCH,
  /** The sample lacks the registers that unwinding needs. */
  NO_REGISTERS,
  /** The whole stack was found, but the recording had no room for its outer frames. */
  RECORD_FULL,
  /** The unwind table reads from just below the stack pointer, which no sample copies. */
  RED_ZONE,
  /**
   * The stack of a precise sample was copied later than its instruction ran, and does not fit it.
   */
  SKID,
  /** Frames of a runtime are missing, above the last frame or between those that are there. */
  FRAMES_MISSING,
  /** The last frame is in a runtime whose layout is unknown, or which could not be read at all. */
  UNKNOWN_RUNTIME;

  /** Returns whether callers are known to be missing, though no limit asked for that. */
  public boolean isCut() {
    return dev.unspool.stack.End.valueOf(name()).isCut();
  }

  static End of(dev.unspool.stack.End inner) {
    return valueOf(inner.name());
  }
}
