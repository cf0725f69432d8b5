package dev.unspool.unwind;

import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.FrameRecord;
import dev.unspool.isa.SignalFrame;

/** The frames whose layout an architecture fixes, as rows. */
final class Conventions {
  private Conventions() {}

  static Row signalFrame(SignalFrame frame, Architecture architecture) {
    Row.Builder row = new Row.Builder().cfa(RegisterRule.registerPlus(architecture.sp(), 0));
    RegisterRule pc = RegisterRule.UNDEFINED;
    long offset = frame.offset();
    for (int register : frame.registers()) {
      if (register == architecture.pc()) {
        pc = RegisterRule.atCfa(offset);
      } else {
        row.rule(register, RegisterRule.atCfa(offset));
      }
      offset += architecture.wordSize();
    }
    return row.build(pc, true);
  }

  /** The saved frame pointer, and the return address above it. */
  static Row frameRecord(Architecture architecture) {
    long word = architecture.wordSize();
    boolean endsFrame = architecture.frameRecord() == FrameRecord.AT_TOP;
    return new Row.Builder()
        .cfa(RegisterRule.registerPlus(architecture.fp(), 2 * word))
        .rule(architecture.fp(), RegisterRule.atCfa(-2 * word))
        .rule(architecture.sp(), endsFrame ? null : RegisterRule.UNDEFINED)
        .build(RegisterRule.atCfa(-word), false);
  }
}
