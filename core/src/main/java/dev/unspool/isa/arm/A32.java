package dev.unspool.isa.arm;

import static dev.unspool.isa.Bits.field;
import static dev.unspool.isa.Bits.isSet;
import static dev.unspool.isa.Bits.signed;
import static dev.unspool.isa.arm.Operands.LR;
import static dev.unspool.isa.arm.Operands.PC;
import static dev.unspool.isa.arm.Operands.SP;

import dev.unspool.isa.Instruction;
import dev.unspool.isa.Instruction.Flow;

/** The ARM instruction set. */
final class A32 {
  private static final int ALWAYS = 0xe;
  private static final int SUB = 2;
  private static final int ADD = 4;
  private static final int MOV = 13;

  /**
   * {@code ldr pc, [lr, #8]!}: a PLT's first entry, which has pushed lr, enters the lazy binder.
   */
  private static final int ENTER_RESOLVER = 0xe5bef008;

  private A32() {}

  static Instruction decode(int word, long address) {
    Instruction out = new Instruction(address + 4);
    long target = address + 8 + 4 * signed(word, 23, 0);
    int condition = word >>> 28;
    if (condition > ALWAYS) { // BLX to Thumb; else vector instructions and hints
      boolean calls = field(word, 27, 25) == 0b101;
      return calls ? out.flow(Flow.CALL, target + 2L * field(word, 24, 24) + 1) : out;
    }
    if (condition != ALWAYS) {
      out.conditional();
    }
    if (word == ENTER_RESOLVER) {
      return out.load(LR, SP, 0).add(SP, SP, 4).flow(Flow.TAIL_CALL);
    }
    return switch (field(word, 27, 25)) {
      case 0b000 -> onRegisters(word, out);
      case 0b001 -> withImmediate(word, out);
      case 0b010 -> single(word, out);
      case 0b011 -> {
        if (isSet(word, 4)) { // media instructions, and UDF
          yield field(word, 24, 20) == 0x1f && field(word, 7, 5) == 7 ? out.flow(Flow.TRAP) : out;
        }
        yield isSet(word, 20) ? Operands.clobber(out, field(word, 15, 12)) : out;
      }
      case 0b100 -> Operands.multiple(out, word);
      case 0b101 -> out.flow(isSet(word, 24) ? Flow.CALL : Flow.JUMP, target);
      case 0b110 -> Operands.coprocessor(out, word);
      default -> isSet(word, 24) ? out.flow(Flow.SYSTEM_CALL) : out;
    };
  }

  private static Instruction onRegisters(int word, Instruction out) {
    int to = field(word, 15, 12);
    int right = field(word, 3, 0);
    if ((word & 0x0fffffd0) == 0x012fff10) {
      return isSet(word, 5) ? out.flow(Flow.COMPUTED_CALL) : Operands.jumpTo(out, right);
    }
    if ((word & 0x0e5000d0) == 0x004000d0) { // LDRD, STRD
      long offset = 16L * field(word, 11, 8) + right;
      return indexed(word, out, !isSet(word, 5), to % 2 == 0 && to < LR ? 2 : 0, offset);
    }
    int operation = field(word, 24, 21);
    if ((isSet(word, 7) && isSet(word, 4)) || writesNothing(operation)) {
      return out;
    }
    if (operation == ADD && to == PC && field(word, 19, 16) == PC) {
      // A switch over code, not over a table: one of the cases follows.
      return out.flow(Flow.COMPUTED_JUMP, out.next());
    }
    boolean isPlain = field(word, 11, 4) == 0;
    if (isPlain && operation == MOV) {
      return Operands.add(out, to, right, 0);
    }
    return isPlain && (operation == ADD || operation == SUB)
        ? Operands.combine(out, to, field(word, 19, 16), right, operation == SUB)
        : Operands.clobber(out, to);
  }

  private static Instruction withImmediate(int word, Instruction out) {
    int to = field(word, 15, 12);
    int from = field(word, 19, 16);
    int operation = field(word, 24, 21);
    long value = Integer.rotateRight(field(word, 7, 0), 2 * field(word, 11, 8));
    if (field(word, 24, 20) == 0b10000) { // MOVW
      return out.constant(to, 4096L * from + field(word, 11, 0));
    } else if (field(word, 24, 20) == 0b10100) { // MOVT
      return out.clobber(to);
    }
    return switch (operation) {
      case ADD, SUB -> Operands.add(out, to, from, operation == ADD ? value : -value);
      case MOV -> to == PC ? out.flow(Flow.TAIL_CALL) : out.constant(to, value);
      default -> writesNothing(operation) ? out : Operands.clobber(out, to);
    };
  }

  /** The comparisons, and what shares their encodings. */
  private static boolean writesNothing(int operation) {
    return operation / 4 == 2;
  }

  private static Instruction single(int word, Instruction out) {
    boolean isByte = isSet(word, 22);
    return indexed(word, out, isSet(word, 20), isByte ? 0 : 1, field(word, 11, 0));
  }

  private static Instruction indexed(
      int word, Instruction out, boolean loads, int words, long distance) {
    int base = field(word, 19, 16);
    long offset = isSet(word, 23) ? distance : -distance;
    boolean isBefore = isSet(word, 24);
    for (int i = 0; i < words; i++) {
      Operands.access(out, loads, field(word, 15, 12) + i, base, (isBefore ? offset : 0) + 4L * i);
    }
    return (!isBefore || isSet(word, 21)) && base != PC ? out.add(base, base, offset) : out;
  }
}
