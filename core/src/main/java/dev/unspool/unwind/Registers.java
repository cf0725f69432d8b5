package dev.unspool.unwind;

import dev.unspool.isa.Architecture;

/** Every register of one frame. A {@link RowReader} makes it, and after that it never changes. */
final class Registers {
  private final Architecture architecture;
  private final long[] values;
  private final long pc;
  private final boolean isReturn;
  private int known;

  /** Of the registers that are not known, those whose slots lie outside the copy of the stack. */
  private int uncopied;

  private boolean isSpAssumed;

  /** The sampled frame. */
  Registers(Snapshot snapshot) {
    architecture = snapshot.architecture();
    values = new long[architecture.pc()];
    pc = snapshot.register(architecture.pc());
    isReturn = false;
    for (int number = 0; number < values.length; number++) {
      values[number] = snapshot.register(number);
      known |= values[number] == Snapshot.UNKNOWN ? 0 : 1 << number;
    }
  }

  /** A caller, which has its callee's values until they are set or forgotten. */
  Registers(Registers callee, long pc, long sp, boolean isReturn) {
    architecture = callee.architecture;
    values = callee.values.clone();
    known = callee.known;
    uncopied = callee.uncopied;
    this.pc = pc;
    this.isReturn = isReturn;
    set(architecture.sp(), sp);
  }

  /** Without a signature, but with the bit that selects Thumb. */
  long pc() {
    return pc;
  }

  /** False where the frame was sampled or interrupted, and so all its registers are alive. */
  boolean isReturn() {
    return isReturn;
  }

  /** The stack pointer, or where that is not known the least that it can be. */
  long sp() {
    return values[architecture.sp()];
  }

  /** The stack pointer, or 0 if it is unknown. */
  long exactSp() {
    return knows(architecture.sp()) ? sp() : 0;
  }

  /**
   * True above a frame record. There may be more on the stack between it and the caller's frame: a
   * gap for alignment, or the local variables of HotSpot's interpreter.
   */
  boolean isSpAssumed() {
    return isSpAssumed || !knows(architecture.sp());
  }

  /** A register's value, or {@link Snapshot#UNKNOWN}. */
  long get(int number) {
    return knows(number) ? values[number] : Snapshot.UNKNOWN;
  }

  boolean knows(int number) {
    return number >= 0 && number < values.length && (known >>> number & 1) != 0;
  }

  boolean isUncopied(int number) {
    return (uncopied >>> number & 1) != 0;
  }

  void set(int number, long value) {
    if (number < values.length) {
      values[number] = value;
      known |= 1 << number;
    }
  }

  void forget(int number, boolean isUncopied) {
    known &= ~(1 << number);
    uncopied = isUncopied ? uncopied | 1 << number : uncopied & ~(1 << number);
  }

  void assumeSp() {
    isSpAssumed = true;
  }
}
