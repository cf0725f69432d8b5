package dev.unspool.isa.arm;

import static dev.unspool.isa.Bits.field;
import static dev.unspool.isa.Bits.isSet;

import dev.unspool.isa.Instruction;
import dev.unspool.isa.Instruction.Flow;

/** The effects of the instructions that ARM and Thumb have in common. */
final class Operands {
  static final int IP = 12;
  static final int SP = 13;
  static final int LR = 14;
  static final int PC = 15;

  private Operands() {}

  /** BX, or a move to pc. */
  static Instruction jumpTo(Instruction out, int register) {
    if (register == LR) {
      return out.add(PC, LR, 0).flow(Flow.RETURN);
    }
    return register == IP
        ? out.flow(Flow.TAIL_CALL)
        : out.add(PC, register, 0).flow(Flow.COMPUTED_JUMP);
  }

  static Instruction add(Instruction out, int to, int from, long amount) {
    if (to == PC) {
      return amount == 0 ? jumpTo(out, from) : out.flow(Flow.COMPUTED_JUMP);
    }
    return from == PC ? out.clobber(to) : out.add(to, from, amount);
  }

  static Instruction combine(Instruction out, int to, int left, int right, boolean subtracts) {
    return to == PC || left == PC || right == PC
        ? clobber(out, to)
        : out.combine(to, left, right, subtracts);
  }

  static Instruction clobber(Instruction out, int register) {
    return register == PC ? out.flow(Flow.COMPUTED_JUMP) : out.clobber(register);
  }

  /** LDR or STR of a word. */
  static Instruction access(Instruction out, boolean loads, int register, int base, long offset) {
    if (!loads) {
      return out.store(register, base, offset);
    }
    if (register == PC) {
      return base == SP ? out.load(PC, SP, offset).flow(Flow.RETURN) : out.flow(Flow.TAIL_CALL);
    }
    return base == PC ? out.clobber(register) : out.load(register, base, offset);
  }

  /** LDM or STM, whose fields lie alike in both instruction sets. */
  static Instruction multiple(Instruction out, int word) {
    boolean loads = isSet(word, 20);
    boolean ascends = isSet(word, 23);
    int base = field(word, 19, 16);
    int list = field(word, 15, 0);
    long size = 4L * Integer.bitCount(list);
    long first = (ascends ? 0 : -size) + (isSet(word, 24) == ascends ? 4 : 0);
    // The base goes last, so that the others are still read through its old value.
    for (int i = 1; i <= 16; i++) {
      int register = (base + i) % 16;
      long offset = first + 4L * Integer.bitCount(list & ((1 << register) - 1));
      if (isSet(list, register) && loads) {
        out.load(register, base, offset);
      } else if (isSet(list, register)) {
        out.store(register, base, offset);
      }
    }
    if (isSet(word, 21)) {
      out.add(base, base, ascends ? size : -size);
    }
    return loads && isSet(list, PC) ? out.flow(Flow.RETURN) : out;
  }

  /** A coprocessor's load or store, such as VPUSH and VPOP. */
  static Instruction coprocessor(Instruction out, int word) {
    int base = field(word, 19, 16);
    long size = 4L * field(word, 7, 0);
    return isSet(word, 21) && base != PC
        ? out.add(base, base, isSet(word, 23) ? size : -size)
        : out;
  }
}
