package dev.unspool.dwarf.frame;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.FrameSection.Cie;
import dev.unspool.dwarf.frame.FrameSection.Fde;
import org.jspecify.annotations.Nullable;

/** Runs a function's call frame instructions as far as one address. */
final class FrameProgram {
  private static final int MAX_REMEMBERED = 256;
  private static final long ANYWHERE = -1;

  // These three have their operand in the low six bits.
  private static final int ADVANCE = 0x40;
  private static final int OFFSET = 0x80;
  private static final int RESTORE = 0xc0;
  private static final int OPERAND = 0x3f;

  private static final int NOP = 0x00;
  private static final int SET_LOC = 0x01;
  private static final int ADVANCE_1 = 0x02;
  private static final int ADVANCE_2 = 0x03;
  private static final int ADVANCE_4 = 0x04;
  private static final int OFFSET_EXTENDED = 0x05;
  private static final int RESTORE_EXTENDED = 0x06;
  private static final int UNDEFINED = 0x07;
  private static final int SAME_VALUE = 0x08;
  private static final int REGISTER = 0x09;
  private static final int REMEMBER_STATE = 0x0a;
  private static final int RESTORE_STATE = 0x0b;
  private static final int DEF_CFA = 0x0c;
  private static final int DEF_CFA_REGISTER = 0x0d;
  private static final int DEF_CFA_OFFSET = 0x0e;
  private static final int DEF_CFA_EXPRESSION = 0x0f;
  private static final int EXPRESSION = 0x10;
  private static final int OFFSET_EXTENDED_SF = 0x11;
  private static final int DEF_CFA_SF = 0x12;
  private static final int DEF_CFA_OFFSET_SF = 0x13;
  private static final int VAL_OFFSET = 0x14;
  private static final int VAL_OFFSET_SF = 0x15;
  private static final int VAL_EXPRESSION = 0x16;
  private static final int SET_RA_STATE = 0x2b;
  private static final int NEGATE_RA_STATE_WITH_PC = 0x2c;
  private static final int NEGATE_RA_STATE = 0x2d;
  private static final int ARGS_SIZE = 0x2e;
  private static final int NEGATIVE_OFFSET_EXTENDED = 0x2f;

  private final FrameSection section;
  private final Cie cie;
  private final Cursor instructions;
  private Row.Builder row;

  // These rows never change, so copies of a program share them.
  private Row.Builder initial;
  private @Nullable Remembered remembered;

  private long location;
  private long furthest;

  /** The top of the stack of rows. */
  private record Remembered(Row.Builder row, int depth, @Nullable Remembered below) {}

  /** Stands at the start of a function's own instructions. */
  FrameProgram(FrameSection section, Fde fde) {
    this.section = section;
    cie = fde.cie();
    instructions = section.between(fde.programStart(), fde.programEnd());
    row = new Row.Builder();
    initial = row;
    location = fde.start();
    furthest = location;
    Cursor common = section.between(cie.programStart(), cie.programEnd());
    run(common, common.limit(), ANYWHERE);
    initial = row.copy();
  }

  private FrameProgram(FrameProgram other) {
    section = other.section;
    cie = other.cie;
    instructions = section.between(other.instructions.position(), other.instructions.limit());
    row = other.row.copy();
    initial = other.initial;
    remembered = other.remembered;
    location = other.location;
    furthest = other.furthest;
  }

  FrameProgram copy() {
    return new FrameProgram(this);
  }

  /** Runs about so many bytes. False if there are no more. */
  boolean runsOn(int bytes) {
    run(
        instructions,
        instructions.position() + Math.min(bytes, instructions.remaining()),
        ANYWHERE);
    return instructions.hasRemaining();
  }

  /** Whether it has yet to pass the row of this address. */
  boolean isBefore(long address) {
    return furthest + Long.MIN_VALUE <= address + Long.MIN_VALUE; // without their signs
  }

  Row rowAt(long address) {
    run(instructions, instructions.limit(), address);
    return row.returningBy(cie.returnRegister(), cie.isSignalFrame());
  }

  private void run(Cursor in, int end, long address) {
    while (in.position() < end && isBefore(address)) {
      int code = in.u8();
      int operand = code & OPERAND;
      switch (code & ~OPERAND) {
        case ADVANCE -> location += operand * cie.codeFactor();
        case OFFSET -> row.rule(operand, RegisterRule.atCfa(in.uleb() * cie.dataFactor()));
        case RESTORE -> restore(operand);
        default -> execute(code, in);
      }
      if (isBefore(location)) {
        furthest = location; // DW_CFA_set_loc can go back
      }
    }
  }

  private void execute(int code, Cursor in) {
    long factor = cie.dataFactor();
    switch (code) {
      // Signatures are stripped from every return address, so their state need not be followed.
      case NOP, NEGATE_RA_STATE, NEGATE_RA_STATE_WITH_PC -> {}
      case SET_RA_STATE -> {
        in.uleb();
        in.sleb();
      }
      case ARGS_SIZE -> in.uleb();
      case SET_LOC -> location = section.pointer(in, cie);
      case ADVANCE_1 -> location += in.u8() * cie.codeFactor();
      case ADVANCE_2 -> location += in.u16() * cie.codeFactor();
      case ADVANCE_4 -> location += in.u32() * cie.codeFactor();
      case OFFSET_EXTENDED -> row.rule(in.uleb(), RegisterRule.atCfa(in.uleb() * factor));
      case OFFSET_EXTENDED_SF -> row.rule(in.uleb(), RegisterRule.atCfa(in.sleb() * factor));
      case NEGATIVE_OFFSET_EXTENDED -> row.rule(in.uleb(), RegisterRule.atCfa(-in.uleb() * factor));
      case VAL_OFFSET -> row.rule(in.uleb(), RegisterRule.cfaPlus(in.uleb() * factor));
      case VAL_OFFSET_SF -> row.rule(in.uleb(), RegisterRule.cfaPlus(in.sleb() * factor));
      case RESTORE_EXTENDED -> restore(in.uleb());
      case UNDEFINED -> row.rule(in.uleb(), RegisterRule.UNDEFINED);
      case SAME_VALUE -> row.rule(in.uleb(), null);
      case REGISTER -> row.rule(in.uleb(), RegisterRule.registerPlus(register(in), 0));
      case EXPRESSION -> row.rule(in.uleb(), expression(in, true));
      case VAL_EXPRESSION -> row.rule(in.uleb(), expression(in, false));
      case REMEMBER_STATE -> remember();
      case RESTORE_STATE -> recall();
      case DEF_CFA -> defineCfa(register(in), in.uleb());
      case DEF_CFA_SF -> defineCfa(register(in), in.sleb() * factor);
      case DEF_CFA_REGISTER -> defineCfa(register(in), row.cfa().offset());
      case DEF_CFA_OFFSET -> defineCfaOffset(in.uleb());
      case DEF_CFA_OFFSET_SF -> defineCfaOffset(in.sleb() * factor);
      case DEF_CFA_EXPRESSION -> defineCfa(expression(in, false));
      default -> throw new Malformed("the call frame instruction 0x" + Integer.toHexString(code));
    }
  }

  private void restore(long register) {
    row.rule(register, initial.rule(register));
  }

  private void remember() {
    int depth = remembered == null ? 0 : remembered.depth();
    if (depth == MAX_REMEMBERED) {
      throw new Malformed("more than " + MAX_REMEMBERED + " remembered rows");
    }
    remembered = new Remembered(row.copy(), depth + 1, remembered);
  }

  private void recall() {
    if (remembered == null) {
      throw new Malformed("a row is restored that was never remembered");
    }
    row = remembered.row().copy();
    remembered = remembered.below();
  }

  private void defineCfa(int register, long offset) {
    row.cfa(RegisterRule.registerPlus(register, offset));
  }

  /**
   * Hand-written assembly goes back to a register and counts on the old offset, as libgcc lets it.
   */
  private void defineCfa(RegisterRule computed) {
    RegisterRule old = row.cfa();
    row.cfa(
        new RegisterRule(
            computed.base(), old.register(), old.offset(), false, computed.expression()));
  }

  /** As in libgcc, an expression stays in force. */
  private void defineCfaOffset(long offset) {
    RegisterRule old = row.cfa();
    row.cfa(new RegisterRule(old.base(), old.register(), offset, false, old.expression()));
  }

  private RegisterRule expression(Cursor in, boolean inMemory) {
    return RegisterRule.of(new Expression(in.take(in.uleb()), cie.addressSize()), inMemory);
  }

  private static int register(Cursor in) {
    return Math.clamp(in.uleb(), -1, Integer.MAX_VALUE);
  }
}
