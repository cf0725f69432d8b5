package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Location;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Code;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.FrameRecord;
import dev.unspool.isa.SignalFrame;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The frames whose layout an architecture fixes, as rows. */
final class Conventions {
  /** The saved frame pointer and the return address above it. 32-bit Arm has no agreed layout. */
  final @Nullable Row frameRecord;

  /** The signal frames whose trampolines lie in the vdso, for when there is no copy of it. */
  final List<Row> vdsoSignalFrames = new ArrayList<>();

  Conventions(Architecture architecture) {
    frameRecord = architecture.frameRecord() == FrameRecord.NONE ? null : frameRecord(architecture);
    List<SignalFrame> frames = architecture.vdsoSignalFrames();
    for (SignalFrame frame : frames) {
      vdsoSignalFrames.add(row(frame, architecture));
    }
  }

  static Decoder decoder(Architecture architecture, Code code) {
    return architecture.decoder(code);
  }

  static Row row(SignalFrame frame, Architecture architecture) {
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

  private static Row frameRecord(Architecture architecture) {
    long word = architecture.wordSize();
    return new Row.Builder()
        .cfa(Location.registerPlus(architecture.fp(), 2 * word))
        .rule(architecture.fp(), Location.atCfa(-2 * word))
        // On aarch64 the record may lie anywhere in its frame.
        .rule(architecture.sp(), architecture.hasLr() ? Location.UNDEFINED : null)
        .build(Location.atCfa(-word), false);
  }
}
