package dev.unspool.dwarf.frame;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.FrameSection.Cie;
import dev.unspool.dwarf.frame.FrameSection.Fde;
import java.util.ArrayDeque;

/** Runs a function's call frame instructions as far as one address. */
final class FrameProgram {
  private static final int MAX_REMEMBERED = 256;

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
  private final ArrayDeque<Row.Builder> remembered = new ArrayDeque<>(2);
  private Row.Builder row = new Row.Builder();
  private Row.Builder initial = row;
  private long location;

  private FrameProgram(FrameSection section, Fde fde) {
    this.section = section;
    cie = fde.cie();
    location = fde.start();
  }

  static Row rowAt(FrameSection section, Fde fde, long address) {
    Cie cie = fde.cie();
    FrameProgram program = new FrameProgram(section, fde);
    program.run(section.between(cie.programStart(), cie.programEnd()), address);
    program.initial = program.row.copy();
    program.run(section.between(fde.programStart(), fde.programEnd()), address);
    return program.row.returningBy(cie.returnRegister(), cie.isSignalFrame());
  }

  private void run(Cursor in, long address) {
    while (in.hasRemaining() && Long.compareUnsigned(location, address) <= 0) {
      int code = in.u8();
      int operand = code & OPERAND;
      switch (code & ~OPERAND) {
        case ADVANCE -> location += operand * cie.codeFactor();
        case OFFSET -> row.rule(operand, RegisterRule.atCfa(in.uleb() * cie.dataFactor()));
        case RESTORE -> restore(operand);
        default -> execute(code, in);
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
    if (remembered.size() == MAX_REMEMBERED) {
      throw new Malformed("more than " + MAX_REMEMBERED + " remembered rows");
    }
    remembered.push(row.copy());
  }

  private void recall() {
    if (remembered.isEmpty()) {
      throw new Malformed("a row is restored that was never remembered");
    }
    row = remembered.pop();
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
