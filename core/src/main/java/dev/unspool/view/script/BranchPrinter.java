package dev.unspool.view.script;

import dev.unspool.perfdata.BranchFlag;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.pipeline.Sample;
import dev.unspool.profile.FrameTable;
import dev.unspool.view.Output;
import java.util.Set;

/** Prints a sample's branch stack, as addresses, as symbols or as offsets. */
final class BranchPrinter {
  private static final int EXTENDED = 15;
  private static final String[] EXTENDED_TYPES =
      "FAULT_ALGN,FAULT_DATA,FAULT_INST,ARCH_1,ARCH_2,ARCH_3,ARCH_4,ARCH_5".split(",", -1);

  /** perf 6.1 has no such field, so it is left out where the hardware says nothing. */
  private static final String[] SPECULATION = {
    "", "/SPEC_WRONG_PATH", "/NON_SPEC_CORRECT_PATH", "/SPEC_CORRECT_PATH"
  };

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
      printFlags(record, i);
    }
  }

  private void printFlags(SampleRecord record, int i) {
    boolean missed = record.branchFlag(i, BranchFlag.MISPREDICTED) != 0;
    out.put(record.branchFlag(i, BranchFlag.PREDICTED) != 0 ? 'P' : missed ? 'M' : '-');
    if (record.branchFlag(i, BranchFlag.NOT_TAKEN) != 0) {
      out.put('N');
    }
    out.put('/');
    out.put(record.branchFlag(i, BranchFlag.IN_TRANSACTION) != 0 ? 'X' : '-').put('/');
    out.put(record.branchFlag(i, BranchFlag.ABORT) != 0 ? 'A' : '-').put('/');
    out.decimal(record.branchFlag(i, BranchFlag.CYCLES), 0).put('/');
    int type = record.branchFlag(i, BranchFlag.TYPE);
    if (type == EXTENDED) {
      int extended = record.branchFlag(i, BranchFlag.EXTENDED_TYPE);
      out.text(extended < EXTENDED_TYPES.length ? EXTENDED_TYPES[extended] : "");
    } else if (type != 0) {
      out.text(BranchFlag.typeName(type));
    }
    int speculation = record.branchFlag(i, BranchFlag.SPECULATION);
    if (speculation != 0) {
      out.text(SPECULATION[speculation]);
    }
    out.put(' ');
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
