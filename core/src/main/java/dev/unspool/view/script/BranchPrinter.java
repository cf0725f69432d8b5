package dev.unspool.view.script;

import dev.unspool.perfdata.BranchFlag;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Sample;
import dev.unspool.view.Output;
import java.util.Set;

/** Prints a sample's branch stack, as addresses, as symbols or as offsets. */
final class BranchPrinter {
  private static final String[] TYPES =
      ",COND,UNCOND,IND,CALL,IND_CALL,RET,SYSCALL,SYSRET,COND_CALL,COND_RET,ERET,IRQ,SERROR,NO_TX,"
          .split(",", -1);

  private final Output out;
  private final FrameTable frames;
  private final FramePrinter names;
  private final Set<Field> fields;

  BranchPrinter(Output out, FrameTable frames, FramePrinter names, Set<Field> fields) {
    this.out = out;
    this.frames = frames;
    this.names = names;
    this.fields = fields;
  }

  void print(Sample sample) {
    if (fields.contains(Field.BRSTACK)) {
      print(sample, Field.BRSTACK);
    } else if (fields.contains(Field.BRSTACKSYM)) {
      print(sample, Field.BRSTACKSYM);
    } else if (fields.contains(Field.BRSTACKOFF)) {
      print(sample, Field.BRSTACKOFF);
    }
  }

  private void print(Sample sample, Field form) {
    SampleRecord record = sample.fields();
    for (int i = 0; i < record.branchCount(); i++) {
      out.spaces(form == Field.BRSTACKSYM ? 0 : 1);
      end(sample, record.branchFrom(i), form);
      end(sample, record.branchTo(i), form);
      boolean missed = record.branchFlag(i, BranchFlag.MISPREDICTED) != 0;
      out.put(record.branchFlag(i, BranchFlag.PREDICTED) != 0 ? 'P' : missed ? 'M' : '-').put('/');
      out.put(record.branchFlag(i, BranchFlag.IN_TRANSACTION) != 0 ? 'X' : '-').put('/');
      out.put(record.branchFlag(i, BranchFlag.ABORT) != 0 ? 'A' : '-').put('/');
      out.decimal(record.branchFlag(i, BranchFlag.CYCLES), 0).put('/');
      int type = record.branchFlag(i, BranchFlag.TYPE);
      if (type != 0) {
        out.text(TYPES[type]);
      }
      out.put(' ');
    }
  }

  private void end(Sample sample, long address, Field form) {
    boolean withBinary = fields.contains(Field.DSO);
    boolean isPlain = form == Field.BRSTACK && !withBinary;
    int frame = isPlain ? -1 : frames.intern(sample.mappingAt(address), address);
    if (form == Field.BRSTACKSYM) {
      names.symbol(frame, true);
    } else {
      out.put('0').put('x').hex(form == Field.BRSTACKOFF ? frames.address(frame) : address, 0);
    }
    if (withBinary) {
      names.binary(frame);
    }
    out.put('/');
  }
}
