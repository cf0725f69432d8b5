package dev.unspool.isa.x86;

import static dev.unspool.isa.x86.EmulatorState.AX;
import static dev.unspool.isa.x86.EmulatorState.DX;
import static dev.unspool.isa.x86.EmulatorState.mask;
import static dev.unspool.isa.x86.EmulatorState.signed;

/** The results and flags of integer operations, which have the numbers of their encodings. */
final class Arithmetic {
  static final int ADD = 0;
  static final int OR = 1;
  static final int ADC = 2;
  static final int SBB = 3;
  static final int AND = 4;
  static final int SUB = 5;
  static final int XOR = 6;
  static final int CMP = 7;

  static final int CARRY = 1;
  static final int PARITY = 1 << 2;
  static final int ZERO = 1 << 6;
  static final int SIGN = 1 << 7;
  static final int OVERFLOW = 1 << 11;
  static final int ALL_FLAGS = CARRY | PARITY | ZERO | SIGN | OVERFLOW;

  private static final int ROL = 0;
  private static final int ROR = 1;
  private static final int SHL = 4;
  private static final int SHR = 5;
  private static final int SAR = 7;

  private final EmulatorState machine;

  Arithmetic(EmulatorState machine) {
    this.machine = machine;
  }

  /** Of the condition in the low bits of a jump's, a cmov's or a set's opcode. */
  boolean holds(int opcode) {
    boolean holds =
        switch (opcode >> 1 & 7) {
          case 0 -> machine.has(OVERFLOW);
          case 1 -> machine.has(CARRY);
          case 2 -> machine.has(ZERO);
          case 3 -> machine.has(CARRY | ZERO);
          case 4 -> machine.has(SIGN);
          case 5 -> machine.has(PARITY);
          case 6 -> machine.has(SIGN) != machine.has(OVERFLOW);
          default -> machine.has(ZERO) || machine.has(SIGN) != machine.has(OVERFLOW);
        };
    return holds != ((opcode & 1) != 0);
  }

  long combine(int operation, long left, long right, int size) {
    return combine(operation, left, right, size, ALL_FLAGS);
  }

  long combine(int operation, long left, long right, int size, int flagsSet) {
    long carry = (operation == ADC || operation == SBB) && machine.has(CARRY) ? 1 : 0;
    long result;
    long carries = 0;
    long overflows = 0;
    switch (operation) {
      case ADD, ADC -> {
        result = left + right + carry;
        carries = (left & right) | ((left | right) & ~result);
        overflows = (left ^ result) & (right ^ result);
      }
      case SUB, SBB, CMP -> {
        result = left - right - carry;
        carries = (~left & right) | ((~left | right) & result);
        overflows = (left ^ right) & (left ^ result);
      }
      case OR -> result = left | right;
      case AND -> result = left & right;
      default -> result = left ^ right;
    }
    machine.setFlags(
        flagsSet,
        flagsOf(result, size)
            | (signed(carries, size) < 0 ? CARRY : 0)
            | (signed(overflows, size) < 0 ? OVERFLOW : 0));
    return result;
  }

  private static int flagsOf(long result, int size) {
    return ((result & mask(size)) == 0 ? ZERO : 0)
        | (signed(result, size) < 0 ? SIGN : 0)
        | (Long.bitCount(result & 0xff) % 2 == 0 ? PARITY : 0);
  }

  long shift(int operation, long value, long distance, int size) {
    int bits = 8 * size;
    int count = (int) distance & (size == 8 ? 63 : 31);
    if (count == 0 && !machine.isInDoubt()) {
      return value;
    }
    machine.forgetFlags(CARRY | OVERFLOW);
    if (operation == ROL || operation == ROR) {
      int left = (operation == ROL ? count : -count) & (bits - 1);
      return value << left | value >>> (bits - left);
    } else if (operation != SHL && operation != SHR && operation != SAR) {
      machine.doubt();
    }
    long source = operation == SAR ? signed(value, size) : value;
    long result =
        operation == SHL ? source << count : operation == SAR ? source >> count : source >>> count;
    long lastOut = source >>> (operation == SHL ? bits - count : count - 1) & 1;
    machine.setFlags(
        ZERO | SIGN | PARITY | (count < bits ? CARRY : 0), flagsOf(result, size) | (int) lastOut);
    return result;
  }

  /** Gives the lower half of the product. */
  long multiply(long left, long right) {
    machine.forgetFlags(ALL_FLAGS);
    return left * right;
  }

  /** Multiplies ax into dx and ax. {@code size} is not 1. */
  void multiplyWide(long factor, int size, boolean isSigned) {
    long left = isSigned ? signed(machine.get(AX, size), size) : machine.get(AX, size);
    long right = isSigned ? signed(factor, size) : factor;
    long low = multiply(left, right);
    long high = isSigned ? Math.multiplyHigh(left, right) : Math.unsignedMultiplyHigh(left, right);
    machine.set(AX, size, low);
    machine.set(DX, size, size == 8 ? high : low >> (8 * size));
  }

  /** Divides dx and ax, if dx only extends ax, as it does in compiled code. */
  void divide(long by, int size, boolean isSigned) {
    long dividend = isSigned ? signed(machine.get(AX, size), size) : machine.get(AX, size);
    long divisor = isSigned ? signed(by, size) : by;
    long extension = isSigned ? dividend >> 63 & mask(size) : 0;
    if (machine.get(DX, size) != extension || divisor == 0) {
      machine.doubt();
      divisor = 1;
    }
    long quotient = isSigned ? dividend / divisor : Long.divideUnsigned(dividend, divisor);
    machine.forgetFlags(ALL_FLAGS);
    machine.set(AX, size, quotient);
    machine.set(DX, size, dividend - quotient * divisor);
  }
}
