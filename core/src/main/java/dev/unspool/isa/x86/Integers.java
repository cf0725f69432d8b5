package dev.unspool.isa.x86;

import static dev.unspool.isa.x86.Arithmetic.ADD;
import static dev.unspool.isa.x86.Arithmetic.ALL_FLAGS;
import static dev.unspool.isa.x86.Arithmetic.AND;
import static dev.unspool.isa.x86.Arithmetic.CARRY;
import static dev.unspool.isa.x86.Arithmetic.CMP;
import static dev.unspool.isa.x86.Arithmetic.SUB;
import static dev.unspool.isa.x86.Arithmetic.XOR;
import static dev.unspool.isa.x86.EmulatorState.AX;
import static dev.unspool.isa.x86.EmulatorState.BP;
import static dev.unspool.isa.x86.EmulatorState.CX;
import static dev.unspool.isa.x86.EmulatorState.DX;
import static dev.unspool.isa.x86.EmulatorState.SP;
import static dev.unspool.isa.x86.EmulatorState.named;
import static dev.unspool.isa.x86.EmulatorState.signed;
import static dev.unspool.isa.x86.X86Encoding.NONE;
import static dev.unspool.isa.x86.X86Encoding.TWO_BYTE;

/** Plays the integer instructions that compilers use most. */
final class Integers {
  private final EmulatorState machine;
  private final Arithmetic arithmetic;

  Integers(EmulatorState machine, Arithmetic arithmetic) {
    this.machine = machine;
    this.arithmetic = arithmetic;
  }

  /** False for an instruction that is not among them. */
  boolean play(X86Encoding in) {
    int full = in.operandSize();
    int size = (in.opcode & 1) == 0 ? 1 : full; // for the opcodes that come in pairs
    switch (in.opcode) {
      case 0x80, 0x81, 0x83 -> intoOperand(in, in.operation(), in.immediate, size);
      case 0x84, 0x85 -> test(machine.operand(in, size), register(in, size), size);
      case 0xa8, 0xa9 -> test(machine.get(AX, size), in.immediate, size);
      case 0x88, 0x89 -> machine.setOperand(in, size, register(in, size));
      case 0x8a, 0x8b -> setRegister(in, size, machine.operand(in, size));
      case 0xc6, 0xc7 -> machine.setOperand(in, size, in.immediate);
      case 0x8d -> setRegister(in, full, machine.offset(in));
      case 0x63 -> setRegister(in, full, signed(machine.operand(in, 4), 4));
      case TWO_BYTE + 0xb6, TWO_BYTE + 0xb7 ->
          setRegister(in, full, machine.operand(in, Math.min(size, 2)));
      case TWO_BYTE + 0xbe, TWO_BYTE + 0xbf ->
          setRegister(in, full, signed(machine.operand(in, Math.min(size, 2)), Math.min(size, 2)));
      case 0x98 -> machine.set(AX, full, signed(machine.get(AX, full / 2), full / 2));
      case 0x99 -> machine.set(DX, full, signed(machine.get(AX, full), full) >> 63);
      case 0x69, 0x6b -> multiply(in, in.immediate);
      case TWO_BYTE + 0xaf -> multiply(in, register(in, full));
      case 0xc0, 0xc1 -> shift(in, in.immediate, size);
      case 0xd0, 0xd1 -> shift(in, 1, size);
      case 0xd2, 0xd3 -> shift(in, machine.get(CX, 1), size);
      case TWO_BYTE + 0xb8, TWO_BYTE + 0xbc, TWO_BYTE + 0xbd -> { // these count bits
        machine.doubt();
        machine.forgetFlags(ALL_FLAGS);
        setRegister(in, full, 0);
      }
      case 0xc9 -> {
        machine.set(SP, 8, machine.get(BP, 8));
        machine.set(BP, 8, machine.pop());
      }
      case TWO_BYTE + 0x0d, TWO_BYTE + 0x18, TWO_BYTE + 0x1f -> {} // prefetches and padding
      default -> {
        return playSome(in, size);
      }
    }
    return true;
  }

  /** The opcodes of which only some forms are known, and those that come in rows. */
  private boolean playSome(X86Encoding in, int size) {
    return switch (in.opcode) {
      case 0x90 -> in.embedded() == AX;
      case TWO_BYTE + 0x1e -> in.operation() == 7; // endbr64
      case 0x68, 0x6a -> push(in, in.immediate);
      case 0xf6, 0xf7 -> playUnary(in, size);
      case 0xfe, 0xff -> in.operation() < 2 ? count(in, size) : push(in, machine.operand(in, 8));
      case TWO_BYTE + 0xa3 -> in.rm != NONE && testBit(in, register(in, in.operandSize()));
      case TWO_BYTE + 0xba -> in.operation() == 4 && testBit(in, in.immediate);
      default -> in.opcode < 0x40 ? playBinary(in, size) : playRow(in, in.operandSize());
    };
  }

  private boolean playRow(X86Encoding in, int size) {
    switch (in.opcode & ~7) {
      case 0x50 -> {
        return push(in, machine.get(in.embedded(), 8));
      }
      case 0x58 -> {
        machine.set(in.embedded(), 8, machine.pop());
        return size != 2;
      }
      case 0xb0 -> machine.set(named(in, in.embedded(), 1), 1, in.immediate);
      case 0xb8 -> machine.set(in.embedded(), size, in.immediate);
      case TWO_BYTE + 0x40, TWO_BYTE + 0x48 ->
          setRegister(
              in,
              size,
              arithmetic.holds(in.opcode) ? machine.operand(in, size) : register(in, size));
      case TWO_BYTE + 0x90, TWO_BYTE + 0x98 ->
          machine.setOperand(in, 1, arithmetic.holds(in.opcode) ? 1 : 0);
      case TWO_BYTE + 0xc8 -> {
        long swapped = Long.reverseBytes(machine.get(in.embedded(), size));
        machine.set(in.embedded(), size, swapped >>> (Long.SIZE - 8 * size));
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  private boolean playBinary(X86Encoding in, int size) {
    int operation = in.opcode >> 3;
    int form = in.opcode & 6;
    if (form == 6) {
      return false;
    } else if (form == 4) {
      intoRegister(AX, operation, in.immediate, size);
    } else if (in.rm == in.reg && (operation == XOR || operation == SUB)) {
      setRegister(in, size, arithmetic.combine(operation, 0, 0, size)); // whatever it held
    } else if (form == 2) {
      intoRegister(named(in, in.reg, size), operation, machine.operand(in, size), size);
    } else {
      intoOperand(in, operation, register(in, size), size);
    }
    return true;
  }

  private boolean playUnary(X86Encoding in, int size) {
    long value = machine.operand(in, size);
    boolean isSigned = (in.operation() & 1) != 0;
    switch (in.operation()) {
      case 0, 1 -> test(value, in.immediate, size);
      case 2 -> machine.setOperand(in, size, ~value);
      case 3 -> machine.setOperand(in, size, arithmetic.combine(SUB, 0, value, size));
      case 4, 5 -> arithmetic.multiplyWide(value, size, isSigned);
      default -> arithmetic.divide(value, size, isSigned);
    }
    return size > 1 || in.operation() < 4;
  }

  private void intoRegister(int register, int operation, long right, int size) {
    long result = arithmetic.combine(operation, machine.get(register, size), right, size);
    if (operation != CMP) {
      machine.set(register, size, result);
    }
  }

  private void intoOperand(X86Encoding in, int operation, long right, int size) {
    long result = arithmetic.combine(operation, machine.operand(in, size), right, size);
    if (operation != CMP) {
      machine.setOperand(in, size, result);
    }
  }

  private void test(long left, long right, int size) {
    arithmetic.combine(AND, left, right, size);
  }

  private boolean testBit(X86Encoding in, long bit) {
    int size = in.operandSize();
    long shifted = machine.operand(in, size) >>> (bit & (8L * size - 1));
    machine.forgetFlags(ALL_FLAGS);
    machine.setFlags(CARRY, (int) shifted);
    return true;
  }

  private boolean count(X86Encoding in, int size) {
    int operation = in.operation() == 0 ? ADD : SUB;
    long value = machine.operand(in, size);
    machine.setOperand(in, size, arithmetic.combine(operation, value, 1, size, ALL_FLAGS & ~CARRY));
    return true;
  }

  private void multiply(X86Encoding in, long factor) {
    int size = in.operandSize();
    setRegister(in, size, arithmetic.multiply(machine.operand(in, size), factor));
  }

  private void shift(X86Encoding in, long distance, int size) {
    long value = machine.operand(in, size);
    machine.setOperand(in, size, arithmetic.shift(in.operation(), value, distance, size));
  }

  private boolean push(X86Encoding in, long value) {
    machine.push(value);
    return in.operandSize() != 2;
  }

  private long register(X86Encoding in, int size) {
    return machine.get(named(in, in.reg, size), size);
  }

  private void setRegister(X86Encoding in, int size, long value) {
    machine.set(named(in, in.reg, size), size, value);
  }
}
