package dev.unspool.unwind.table;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.dwarf.frame.Row;
import org.jspecify.annotations.Nullable;

/** Runs the opcodes of an {@link ExceptionIndex} entry on a symbolic stack pointer. */
final class ExceptionOpcodes {
  // The opcodes number the registers as DWARF does.
  private static final int SP = 13;
  private static final int LR = 14;
  private static final int PC = 15;
  private static final int FINISH = 0xb0;

  private final Row.Builder row = new Row.Builder();
  private int base = SP;
  private long offset;

  private ExceptionOpcodes() {}

  /** Gives null for a function that refuses to be unwound. */
  static @Nullable Row run(Cursor in) {
    ExceptionOpcodes machine = new ExceptionOpcodes();
    while (in.hasRemaining()) {
      int opcode = in.u8();
      if (opcode == FINISH) {
        break;
      }
      if (!machine.execute(opcode, in)) {
        return null;
      }
    }
    return machine.finish();
  }

  private boolean execute(int opcode, Cursor in) {
    if (row.rule(SP) != null) {
      throw new Malformed("an .ARM.exidx entry goes on from a stack pointer that it has popped");
    }
    int low = opcode & 0xf;
    switch (opcode >> 4) {
      case 0x0, 0x1, 0x2, 0x3 -> offset += 4L * (opcode & 0x3f) + 4;
      case 0x4, 0x5, 0x6, 0x7 -> offset -= 4L * (opcode & 0x3f) + 4;
      case 0x8 -> {
        int mask = low << 8 | in.u8();
        pop(mask << 4);
        return mask != 0;
      }
      case 0x9 -> {
        if (low == SP || low == PC || row.rule(low) != null) {
          throw unknown(opcode);
        }
        base = low;
        offset = 0;
      }
      case 0xa -> pop(((2 << (low & 7)) - 1) << 4 | (low >= 8 ? 1 << LR : 0));
      default -> {
        if (opcode == 0xb1) {
          pop(maskOfFour(opcode, in));
        } else {
          offset += bytesSkipped(opcode, in);
        }
      }
    }
    return true;
  }

  /** For the opcodes that only move the stack pointer, most of them past vector registers. */
  private static long bytesSkipped(int opcode, Cursor in) {
    return switch (opcode) {
      case 0xb2 -> 0x204 + 4 * in.uleb();
      case 0xb3 -> 8L * (in.u8() & 0xf) + 12;
      case 0xb4 -> 4;
      case 0xb5 -> 0;
      case 0xc6, 0xc8, 0xc9 -> 8L * (in.u8() & 0xf) + 8;
      case 0xc7 -> 4L * Integer.bitCount(maskOfFour(opcode, in));
      default ->
          switch (opcode & ~7) {
            case 0xb8 -> 8L * (opcode & 7) + 12;
            case 0xc0, 0xd0 -> 8L * (opcode & 7) + 8;
            default -> throw unknown(opcode);
          };
    };
  }

  private static int maskOfFour(int opcode, Cursor in) {
    int mask = in.u8();
    if (mask == 0 || mask > 0xf) {
      throw unknown(opcode << 8 | mask);
    }
    return mask;
  }

  private void pop(int mask) {
    for (int left = mask; left != 0; left &= left - 1, offset += 4) {
      row.rule(Integer.numberOfTrailingZeros(left), RegisterRule.atRegister(base, offset));
    }
  }

  private Row finish() {
    row.cfa(RegisterRule.registerPlus(base, offset));
    for (int number = 0; number <= PC; number++) {
      RegisterRule slot = row.rule(number);
      if (slot != null && slot.register() == base) {
        row.rule(number, RegisterRule.atCfa(slot.offset() - offset));
      }
    }
    // Only an interruption saves pc as well as lr.
    return row.rule(PC) == null
        ? row.returningBy(LR, false)
        : row.returningBy(PC, row.rule(LR) != null);
  }

  private static Malformed unknown(int opcode) {
    return new Malformed("the .ARM.exidx opcode 0x" + Integer.toHexString(opcode));
  }
}
