package dev.unspool.isa.x86;

import static dev.unspool.isa.x86.Arithmetic.ALL_FLAGS;
import static dev.unspool.isa.x86.Arithmetic.CARRY;
import static dev.unspool.isa.x86.Arithmetic.PARITY;
import static dev.unspool.isa.x86.Arithmetic.ZERO;
import static dev.unspool.isa.x86.EmulatorState.mask;
import static dev.unspool.isa.x86.EmulatorState.signed;
import static dev.unspool.isa.x86.X86Encoding.NONE;
import static dev.unspool.isa.x86.X86Encoding.TWO_BYTE;

import java.nio.ByteBuffer;

/** Plays SSE's scalar floating point. It keeps the lowest 8 bytes of each xmm register. */
final class Floats {
  private static final int MODE_BITS = 0xffc0;

  /** Rounding to the nearest, with denormal numbers and without traps, as in Java. */
  private static final int USUAL_MODE = 0x1f80;

  private final EmulatorState machine;
  private final long[] values = new long[UserRegisters.GENERAL];
  private final boolean isUsualMode;
  private int unknown;

  Floats(EmulatorState machine, ByteBuffer registers) {
    this.machine = machine;
    isUsualMode = (registers.getInt(UserRegisters.MXCSR) & MODE_BITS) == USUAL_MODE;
    for (int i = 0; i < values.length; i++) {
      values[i] = registers.getLong(UserRegisters.XMM + 16 * i);
    }
  }

  /** False for any other instruction; then it has forgotten what that may write. */
  boolean play(X86Encoding in) {
    if (isUsualMode && (in.repeat != 0 ? playScalar(in) : playWhole(in))) {
      return true;
    }
    unknown |=
        in.opcode == X86Encoding.VECTOR ? -1 : 1 << in.reg | (in.rm == NONE ? 0 : 1 << in.rm);
    return false;
  }

  private boolean playScalar(X86Encoding in) {
    int size = in.repeat == X86Encoding.REP ? 4 : 8;
    int integerSize = in.isWord() ? 8 : 4;
    switch (in.opcode - TWO_BYTE) {
      case 0x10 -> set(in.reg, in.rm == NONE ? 8 : size, operand(in, size));
      case 0x11 -> setOperand(in, size, get(in.reg));
      case 0x7e -> set(in.reg, 8, operand(in, 8));
      case 0x2a -> {
        long integer = signed(machine.operand(in, integerSize), integerSize);
        setNumber(in.reg, size, size == 4 ? (double) (float) integer : (double) integer);
      }
      case 0x2c -> {
        double number = number(operand(in, size), size);
        if (!(Math.abs(number) < Math.scalb(1.0, 8 * integerSize - 1))) {
          machine.doubt();
        }
        machine.set(in.reg, integerSize, (long) number);
      }
      case 0x5a -> setNumber(in.reg, size == 4 ? 8 : 4, number(operand(in, size), size));
      case 0x51 -> setNumber(in.reg, size, Math.sqrt(number(operand(in, size), size)));
      case 0x58, 0x59, 0x5c, 0x5d, 0x5e, 0x5f -> {
        double left = number(get(in.reg), size);
        setNumber(in.reg, size, combine(in.opcodeInMap, left, number(operand(in, size), size)));
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  /** A double has enough digits for the result to round to the right float too. */
  private static double combine(int opcode, double left, double right) {
    return switch (opcode) {
      case 0x58 -> left + right;
      case 0x59 -> left * right;
      case 0x5c -> left - right;
      case 0x5d -> left < right ? left : right;
      case 0x5e -> left / right;
      default -> left > right ? left : right;
    };
  }

  private boolean playWhole(X86Encoding in) {
    int opcode = in.opcode - TWO_BYTE;
    int integerSize = in.isWord() ? 8 : 4;
    if (opcode >= 0x60 && !in.shortOperand) {
      return false; // MMX
    }
    switch (opcode) {
      case 0x10, 0x28, 0x6f -> set(in.reg, 8, operand(in, 8));
      case 0x54 -> set(in.reg, 8, get(in.reg) & operand(in, 8));
      case 0x57, 0xef -> set(in.reg, 8, in.rm == in.reg ? 0 : get(in.reg) ^ operand(in, 8));
      case 0x6e -> set(in.reg, 8, machine.operand(in, integerSize));
      case 0x7e -> machine.setOperand(in, integerSize, get(in.reg));
      case 0xd6 -> setOperand(in, 8, get(in.reg));
      case 0x2e, 0x2f -> compare(in, in.shortOperand ? 8 : 4);
      default -> {
        return false;
      }
    }
    return true;
  }

  private void compare(X86Encoding in, int size) {
    double left = number(get(in.reg), size);
    double right = number(operand(in, size), size);
    int unordered = ZERO | PARITY | CARRY;
    machine.setFlags(
        ALL_FLAGS, left > right ? 0 : left < right ? CARRY : left == right ? ZERO : unordered);
  }

  private static double number(long bits, int size) {
    return size == 4 ? Float.intBitsToFloat((int) bits) : Double.longBitsToDouble(bits);
  }

  private void setNumber(int register, int size, double number) {
    if (Double.isNaN(number)) {
      machine.doubt(); // Java does not promise its bits
    }
    set(
        register,
        size,
        size == 4 ? Float.floatToRawIntBits((float) number) : Double.doubleToRawLongBits(number));
  }

  private long operand(X86Encoding in, int size) {
    return in.rm == NONE ? machine.operand(in, size) : get(in.rm);
  }

  private void setOperand(X86Encoding in, int size, long value) {
    if (in.rm == NONE) {
      machine.setOperand(in, size, value);
    } else {
      set(in.rm, size, value);
    }
  }

  private long get(int register) {
    if ((unknown >> register & 1) != 0) {
      machine.doubt();
    }
    return values[register];
  }

  private void set(int register, int size, long value) {
    values[register] = (values[register] & ~mask(size)) | (value & mask(size));
    if (machine.isInDoubt()) {
      unknown |= 1 << register;
    } else if (size == 8) {
      unknown &= ~(1 << register);
    }
  }
}
