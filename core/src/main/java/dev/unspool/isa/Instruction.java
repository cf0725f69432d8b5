package dev.unspool.isa;

import dev.unspool.isa.Effect.Kind;
import java.util.ArrayList;
import java.util.List;

/**
 * What unwinding needs to know of an instruction: where control goes, and how it moves the stack
 * pointer, copies of it and saved registers. A decoder fills it in. Thumb addresses are odd.
 */
public final class Instruction {
  public enum Flow {
    NEXT,
    CALL,
    /** A call through a register or memory. */
    COMPUTED_CALL,
    JUMP,
    /**
     * A jump through a register or a table: a {@code switch}, a tail call, or a return by hand. Its
     * effects have put the target into the program counter, unless that comes from a table.
     */
    COMPUTED_JUMP,
    /** A jump that is sure to leave the function, as in a PLT. */
    TAIL_CALL,
    /** Its effects have put the return address into the program counter. */
    RETURN,
    SYSTEM_CALL,
    /** Control does not go on, or these bytes are no instruction. */
    TRAP
  }

  private final List<Effect> effects = new ArrayList<>(2);
  private final long next;
  private Flow flow = Flow.NEXT;
  private long target;
  private long slot;
  private boolean isConditional;
  private int guarded;
  private int poppedArguments;

  public Instruction(long next) {
    this.next = next;
  }

  public long next() {
    return next;
  }

  public Flow flow() {
    return flow;
  }

  public Instruction flow(Flow kind) {
    flow = kind;
    return this;
  }

  public Instruction flow(Flow kind, long to) {
    target = to;
    return flow(kind);
  }

  public boolean isCall() {
    return flow == Flow.CALL || flow == Flow.COMPUTED_CALL;
  }

  /** Where a call or a jump goes; if it is computed, one place where it may go, or 0. */
  public long target() {
    return target;
  }

  /** The fixed address from which a call or a jump loads its target, or 0. */
  public long slot() {
    return slot;
  }

  public Instruction through(long address) {
    slot = address;
    return this;
  }

  public boolean isConditional() {
    return isConditional;
  }

  /** How many of the following instructions this one makes conditional, as Thumb's IT does. */
  public int guarded() {
    return guarded;
  }

  /** The bytes that a return drops from the stack besides its address. */
  public int poppedArguments() {
    return poppedArguments;
  }

  public Instruction popArguments(int bytes) {
    poppedArguments = bytes;
    return this;
  }

  public List<Effect> effects() {
    return effects;
  }

  public Instruction conditional() {
    isConditional = true;
    return this;
  }

  public Instruction branch(long to) {
    return flow(Flow.JUMP, to).conditional();
  }

  public Instruction guard(int count) {
    guarded = count;
    return this;
  }

  public Instruction add(int register, int base, long offset) {
    return with(Kind.ADD, register, base, offset);
  }

  public Instruction combine(int register, int left, int right, boolean subtracts) {
    return with(subtracts ? Kind.SUBTRACT_REGISTER : Kind.ADD_REGISTER, register, left, right);
  }

  public Instruction constant(int register, long value) {
    return with(Kind.CONSTANT, register, register, value);
  }

  public Instruction load(int register, int base, long offset) {
    return with(Kind.LOAD, register, base, offset);
  }

  public Instruction store(int register, int base, long offset) {
    return with(Kind.STORE, register, base, offset);
  }

  public Instruction clobber(int register) {
    return with(Kind.CLOBBER, register, register, 0);
  }

  private Instruction with(Kind kind, int register, int base, long operand) {
    effects.add(new Effect(kind, register, base, operand));
    return this;
  }
}
