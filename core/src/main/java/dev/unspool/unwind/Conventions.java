package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Location;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.FrameRecord;
import dev.unspool.isa.SignalFrame;

/** The frames whose layout an architecture fixes, as rows. */
final class Conventions {
  private Conventions() {}

  static Row signalFrame(SignalFrame frame, Architecture architecture) {
    Row.Builder row = new Row.Builder().cfa(Location.registerPlus(architecture.sp(), 0));
    Location pc = Location.UNDEFINED;
    long offset = frame.offset();
    for (int register : frame.registers()) {
      if (register == architecture.pc()) {
        pc = Location.atCfa(offset);
      } else {
        row.rule(register, Location.atCfa(offset));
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
        .cfa(Location.registerPlus(architecture.fp(), 2 * word))
        .rule(architecture.fp(), Location.atCfa(-2 * word))
        .rule(architecture.sp(), endsFrame ? null : Location.UNDEFINED)
        .build(Location.atCfa(-word), false);
  }
}
