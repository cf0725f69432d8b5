package dev.unspool.unwind.flow;

import dev.unspool.dwarf.frame.Row;

/** The row that one way out of a function implies for an instruction before it. */
public record Exit(Row row, Exit.Kind kind) {
  public enum Kind {
    /** The processor could run to this return without any call, and stays on its stack. */
    SURE,
    /** A return, under some assumption: above all, that the calls on the way come back. */
    RETURN,
    /** A computed jump, taken for a return to an address that the function has popped. */
    JUMP_BACK,
    /** A computed jump, taken for a tail call. It may as well be a switch. */
    TAIL_CALL
  }
}
