package dev.unspool.isa;

/**
 * Where an instruction sends control.
 *
 * @param from the address that a branch record would show
 * @param next where control goes if it does not branch
 * @param target where it goes otherwise, if the code alone tells
 */
public record Transfer(Kind kind, long from, long next, long target) {
  public enum Kind {
    NONE,
    JUMP,
    CALL,
    CONDITIONAL,
    COMPUTED_JUMP,
    COMPUTED_CALL,
    RETURN,
    SYSTEM_CALL,
    /**
     * Several instructions that fail if a thread is stopped among them. One, at {@code from}, is a
     * conditional branch that leaves them.
     */
    ATOMIC,
    /** A trap, a transaction, or anything else that cannot be followed. */
    OPAQUE
  }
}
