package dev.unspool.stack;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How a frame was found. Recordings store the ordinal: add at the end only. */
public enum Origin {
  /** The sampled instruction, or an entry of a chain that the kernel or another tool made. */
  SAMPLED,
  /** An unwind table, or the fixed layout of a signal frame. */
  TABLE,
  /** The frame pointer, where no table covers the frame below. */
  FRAME_POINTER,
  /** The instructions of the function below, where no table covers it. */
  ANALYSED,
  /** The processor's record of calls. */
  BRANCH_RECORD,
  /** An earlier, whole stack of the same thread. */
  JOINED,
  /** The live stack, read a moment after the sample. */
  READ_LATER;

  private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

  /** True unless the sample, the hardware or a table vouches for the frame. */
  public boolean isInferred() {
    return this != SAMPLED && this != TABLE && this != BRANCH_RECORD;
  }

  /** Why a stack would have ended before a frame that is inferred in this way. */
  public End endWithout() {
    return this == JOINED || this == READ_LATER ? End.DUMP_EXHAUSTED : End.NO_TABLE;
  }

  /** The name that users see, such as {@code frame-pointer}. */
  public String label() {
    return label;
  }

  public static @Nullable Origin labelled(String label) {
    for (Origin value : values()) {
      if (value.label.equals(label)) {
        return value;
      }
    }
    return null;
  }
}
