package dev.unspool.isa.arm;

import static dev.unspool.isa.Bits.field;
import static dev.unspool.isa.Bits.isSet;
import static dev.unspool.isa.Bits.signed;
import static dev.unspool.isa.arm.Operands.LR;
import static dev.unspool.isa.arm.Operands.PC;
import static dev.unspool.isa.arm.Operands.SP;

import dev.unspool.isa.Code;
import dev.unspool.isa.Instruction;
import dev.unspool.isa.Instruction.Flow;

/** The Thumb instruction set. A wide instruction's first halfword is the high one here. */
final class Thumb {
  private static final int FIRST_WIDE = 0xe800;
  // Bits of a wide LDM or STM.
  private static final int ASCENDING = 1 << 23;
  private static final int WRITES_BACK = 1 << 21;
  private static final int LOADS = 1 << 20;
  private static final int PUSH = 0xe92d0000;
  private static final int POP = 0xe8bd0000;

  /** TBB or TBH whose table follows it. */
  private static final int TABLE_BRANCH = 0xe8df;

  private static final int MOV = 2;
  private static final int ADD = 8;
  private static final int SUB = 13;

  private Thumb() {}

  static Instruction decode(Code code, long address) {
    int first = code.u16(address - 1);
    long pc = address + 4;
    if (first == TABLE_BRANCH && (code.u16(address + 1) & 0xffe0) == 0xf000) {
      int firstCase = isSet(code.u16(address + 1), 4) ? code.u16(pc - 1) : code.u8(pc - 1);
      return new Instruction(pc).flow(Flow.COMPUTED_JUMP, pc + 2L * firstCase);
    }
    return first < FIRST_WIDE
        ? narrow(first, pc, new Instruction(address + 2))
        : wide(first << 16 | code.u16(address + 1), pc, new Instruction(pc));
  }

  private static Instruction narrow(int half, long pc, Instruction out) {
    int low = field(half, 2, 0);
    int high = field(half, 10, 8);
    long value = field(half, 7, 0);
    return switch (half >> 11) {
      case 0b00000 ->
          field(half, 10, 6) == 0 ? out.add(low, field(half, 5, 3), 0) : out.clobber(low);
      case 0b00011 -> {
        int operand = field(half, 8, 6);
        yield isSet(half, 10)
            ? out.add(low, field(half, 5, 3), isSet(half, 9) ? -operand : operand)
            : out.combine(low, field(half, 5, 3), operand, isSet(half, 9));
      }
      case 0b00001, 0b00010, 0b01011, 0b01101, 0b01111, 0b10001 -> out.clobber(low);
      case 0b00100 -> out.constant(high, value);
      case 0b00110 -> out.add(high, high, value);
      case 0b00111 -> out.add(high, high, -value);
      case 0b01000 -> isSet(half, 10) ? onAnyRegisters(half, pc, out) : out;
      case 0b01001, 0b10100 -> out.clobber(high);
      case 0b10010, 0b10011 -> Operands.access(out, isSet(half, 11), high, SP, 4 * value);
      case 0b10101 -> out.add(high, SP, 4 * value);
      case 0b10110, 0b10111 -> miscellaneous(half, pc, out);
      case 0b11000, 0b11001 -> {
        boolean loads = isSet(half, 11);
        boolean movesBase = !loads || !isSet(half, high);
        yield Operands.multiple(
            out,
            ASCENDING
                | (movesBase ? WRITES_BACK : 0)
                | (loads ? LOADS : 0)
                | high << 16
                | (int) value);
      }
      case 0b11010, 0b11011 ->
          switch (field(half, 11, 8)) {
            case 0xe -> out.flow(Flow.TRAP);
            case 0xf -> out.flow(Flow.SYSTEM_CALL);
            default -> out.branch(pc + 2 * signed(half, 7, 0));
          };
      case 0b11100 -> out.flow(Flow.JUMP, pc + 2 * signed(half, 10, 0));
      default -> out;
    };
  }

  private static Instruction onAnyRegisters(int half, long pc, Instruction out) {
    int to = 8 * field(half, 7, 7) + field(half, 2, 0);
    int from = field(half, 6, 3);
    return switch (field(half, 9, 8)) {
      case 0 -> Operands.combine(out, to, to, from, false);
      case 1 -> out;
      case 2 -> Operands.add(out, to, from, 0);
      default -> {
        if (isSet(half, 7)) {
          yield out.flow(Flow.COMPUTED_CALL);
        }
        yield from == PC ? out.flow(Flow.JUMP, pc & ~3) : Operands.jumpTo(out, from);
      }
    };
  }

  private static Instruction miscellaneous(int half, long pc, Instruction out) {
    int list = field(half, 7, 0);
    int extra = field(half, 8, 8);
    return switch (field(half, 11, 8)) {
      case 0x0 -> out.add(SP, SP, (isSet(half, 7) ? -4L : 4L) * field(half, 6, 0));
      case 0x1, 0x3, 0x9, 0xb -> out.branch(pc + 64L * field(half, 9, 9) + 2L * field(half, 7, 3));
      case 0x4, 0x5 -> Operands.multiple(out, PUSH | extra << LR | list);
      case 0xc, 0xd -> Operands.multiple(out, POP | extra << PC | list);
      case 0xe -> out.flow(Flow.TRAP);
      case 0xf -> out.guard(Math.max(0, 4 - Integer.numberOfTrailingZeros(half & 0xf)));
      default -> out;
    };
  }

  private static Instruction wide(int word, long pc, Instruction out) {
    return switch (field(word, 28, 25)) {
      case 0b0100 -> isSet(word, 22) ? pair(word, out) : Operands.multiple(out, word);
      case 0b0101 -> onRegisters(word, out);
      case 0b0110 -> Operands.coprocessor(out, word);
      case 0b1000, 0b1001, 0b1010, 0b1011 ->
          isSet(word, 15) ? branch(word, pc, out) : withImmediate(word, out);
      case 0b1100 -> single(word, out);
      default -> out;
    };
  }

  private static Instruction branch(int word, long pc, Instruction out) {
    long sign = signed(word, 26, 26);
    long j1 = field(word, 13, 13);
    long j2 = field(word, 11, 11);
    long low = 2L * field(word, 10, 0);
    if (!isSet(word, 14) && !isSet(word, 12)) {
      if (field(word, 25, 23) == 0b111) { // hints and barriers, and UDF
        return (word & 0xfff0f000) == 0xf7f0a000 ? out.flow(Flow.TRAP) : out;
      }
      return out.branch(
          pc + (sign << 20 | j2 << 19 | j1 << 18 | (long) field(word, 21, 16) << 12 | low));
    }
    long top = sign << 24 | (~(j1 ^ sign) & 1) << 23 | (~(j2 ^ sign) & 1) << 22;
    long distance = top | (long) field(word, 25, 16) << 12 | low;
    return out.flow(
        isSet(word, 14) ? Flow.CALL : Flow.JUMP, (isSet(word, 12) ? pc : pc & ~3) + distance);
  }

  private static Instruction withImmediate(int word, Instruction out) {
    int to = field(word, 11, 8);
    int from = field(word, 19, 16);
    int plain = field(word, 26, 26) << 11 | field(word, 14, 12) << 8 | field(word, 7, 0);
    if (to == PC) {
      return out; // a comparison
    }
    if (isSet(word, 25)) {
      return switch (field(word, 24, 20)) {
        case 0b00000 -> Operands.add(out, to, from, plain);
        case 0b01010 -> Operands.add(out, to, from, -plain);
        case 0b00100 -> out.constant(to, 4096L * from + plain);
        default -> out.clobber(to);
      };
    }
    long value = expand(plain);
    return switch (field(word, 24, 21)) {
      case ADD -> Operands.add(out, to, from, value);
      case SUB -> Operands.add(out, to, from, -value);
      case MOV -> from == PC ? out.constant(to, value) : out.clobber(to);
      default -> out.clobber(to);
    };
  }

  /** A "modified immediate" is a byte that is repeated or rotated. */
  private static int expand(int encoded) {
    int value = encoded & 0xff;
    return switch (encoded >> 8) {
      case 0 -> value;
      case 1 -> value * 0x00010001;
      case 2 -> value * 0x01000100;
      case 3 -> value * 0x01010101;
      default -> Integer.rotateRight(value | 0x80, encoded >> 7);
    };
  }

  private static Instruction onRegisters(int word, Instruction out) {
    int to = field(word, 11, 8);
    int left = field(word, 19, 16);
    int operation = field(word, 24, 21);
    boolean isPlain = field(word, 14, 12) == 0 && field(word, 7, 4) == 0;
    if (to == PC) {
      return out;
    }
    if (isPlain && operation == MOV && left == PC) {
      return Operands.add(out, to, field(word, 3, 0), 0);
    }
    return isPlain && (operation == ADD || operation == SUB)
        ? Operands.combine(out, to, left, field(word, 3, 0), operation == SUB)
        : out.clobber(to);
  }

  private static Instruction pair(int word, Instruction out) {
    boolean isBefore = isSet(word, 24);
    if (!isBefore && !isSet(word, 21)) { // TBB and TBH; else exclusive loads and stores
      return (word & 0xfff0ffe0) == 0xe8d0f000 ? out.flow(Flow.COMPUTED_JUMP) : out;
    }
    int base = field(word, 19, 16);
    long offset = (isSet(word, 23) ? 4L : -4L) * field(word, 7, 0);
    long at = isBefore ? offset : 0;
    Operands.access(out, isSet(word, 20), field(word, 15, 12), base, at);
    Operands.access(out, isSet(word, 20), field(word, 11, 8), base, at + 4);
    return isSet(word, 21) ? out.add(base, base, offset) : out;
  }

  private static Instruction single(int word, Instruction out) {
    int register = field(word, 15, 12);
    int base = field(word, 19, 16);
    boolean loads = isSet(word, 20);
    if (isSet(word, 24) || field(word, 22, 21) != 2) {
      return out; // less than a word
    }
    if (isSet(word, 23) || base == PC) {
      return Operands.access(out, loads, register, base, field(word, 11, 0));
    }
    if (!isSet(word, 11)) { // the offset is in a register
      return loads ? Operands.clobber(out, register) : out;
    }
    long offset = (isSet(word, 9) ? 1L : -1L) * field(word, 7, 0);
    Operands.access(out, loads, register, base, isSet(word, 10) ? offset : 0);
    return isSet(word, 8) ? out.add(base, base, offset) : out;
  }
}
