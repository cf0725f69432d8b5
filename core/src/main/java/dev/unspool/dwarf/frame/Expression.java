package dev.unspool.dwarf.frame;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.util.Arrays;

/** A DWARF expression, decoded once so that {@link Evaluator} reads no bytes. */
public final class Expression {
  static final int DEREF_SIZE = 0x94;
  static final int CONSTANT = 0x10;
  static final int PICK = 0x15;
  static final int PLUS_CONSTANT = 0x23;
  static final int BRANCH = 0x28;
  static final int SKIP = 0x2f;
  static final int REGISTER = 0x92;

  private static final int ADDRESS = 0x03;
  private static final int DEREF = 0x06;
  private static final int DUP = 0x12;
  private static final int OVER = 0x14;
  private static final int FIRST_LITERAL = 0x30;
  private static final int FIRST_REGISTER = 0x50;
  private static final int FIRST_BASE_REGISTER = 0x70;
  private static final int EXTENDED_REGISTER = 0x90;

  // Operators with many encodings are reduced to the one named above.
  final int[] operators;
  final long[] operands;
  final int[] registers;
  final int wordSize;
  private int length;

  Expression(Cursor in, int wordSize) {
    this.wordSize = wordSize;
    operators = new int[in.remaining()];
    operands = new long[in.remaining()];
    registers = new int[in.remaining()];
    int[] positions = new int[in.remaining() + 1];
    for (; in.hasRemaining(); length++) {
      positions[length] = in.position();
      decode(in);
    }
    positions[length] = in.position();
    for (int i = 0; i < length; i++) {
      if (operators[i] == BRANCH || operators[i] == SKIP) {
        operands[i] = Arrays.binarySearch(positions, 0, length + 1, (int) operands[i]);
        if (operands[i] < 0) {
          throw new Malformed("an expression jumps to no operator");
        }
      }
    }
  }

  int length() {
    return length;
  }

  private void decode(Cursor in) {
    int code = in.u8();
    switch (code) {
      case ADDRESS -> add(CONSTANT, in.unsigned(wordSize));
      case DEREF -> add(DEREF_SIZE, wordSize);
      case 0x08, 0x0a, 0x0c, 0x0e -> add(CONSTANT, in.unsigned(1 << ((code - 0x08) / 2)));
      case 0x09 -> add(CONSTANT, in.s8());
      case 0x0b -> add(CONSTANT, in.s16());
      case 0x0d -> add(CONSTANT, in.s32());
      case 0x0f -> add(CONSTANT, in.u64());
      case 0x11 -> add(CONSTANT, in.sleb());
      case CONSTANT, PLUS_CONSTANT -> add(code, in.uleb());
      case DUP -> add(PICK, 0);
      case OVER -> add(PICK, 1);
      case PICK, DEREF_SIZE -> add(code, in.u8());
      case BRANCH, SKIP -> add(code, (long) in.s16() + in.position());
      case EXTENDED_REGISTER -> addRegister(in.uleb(), 0);
      case REGISTER -> addRegister(in.uleb(), in.sleb());
      default -> {
        if (code < FIRST_LITERAL || code > EXTENDED_REGISTER) {
          add(code, 0);
        } else if (code < FIRST_REGISTER) {
          add(CONSTANT, code - FIRST_LITERAL);
        } else if (code < FIRST_BASE_REGISTER) {
          addRegister(code - FIRST_REGISTER, 0);
        } else {
          addRegister(code - FIRST_BASE_REGISTER, in.sleb());
        }
      }
    }
  }

  private void addRegister(long register, long offset) {
    registers[length] = Math.clamp(register, -1, Integer.MAX_VALUE);
    add(REGISTER, offset);
  }

  private void add(int operator, long operand) {
    operators[length] = operator;
    operands[length] = operand;
  }

  @Override
  public String toString() {
    return "an expression of " + length + " operators";
  }
}
