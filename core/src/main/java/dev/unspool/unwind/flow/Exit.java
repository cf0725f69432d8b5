package dev.unspool.unwind.flow;

import dev.unspool.dwarf.frame.Row;

/** The row that one way out of a function implies for an instruction before it. */
public record Exit(Row row, Exit.Certainty certainty) {
  public enum Certainty {
    /** The processor could run from the instruction to this return without any call. */
    SURE,
    /** There are calls on the way, and one of them might never return. */
    LIKELY,
    /** It ends in a jump that may be a switch, or the instruction set was itself a guess. */
    POSSIBLE
  }
}
