package dev.unspool.view.script;

import dev.unspool.base.Figures;
import dev.unspool.isa.Architecture;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.perfdata.SampleType;
import dev.unspool.pipeline.Pipeline;
import dev.unspool.view.Output;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;

/** Prints what the processor adds to a sample: its registers, and the facts of a memory access. */
final class HardwarePrinter {

  private static final int LATENCY_SHIFT = 32;

  private final Output out;
  private final Event event;
  private final Set<Field> fields;
  private final String[] registerNames = new String[Long.SIZE];
  private int sourceWidth;

  static boolean isWanted(Set<Field> fields) {
    Set<Field> own = EnumSet.range(Field.DATA_SRC, Field.INS_LAT);
    own.addAll(EnumSet.range(Field.PHYS_ADDR, Field.CODE_PAGE_SIZE));
    own.addAll(EnumSet.of(Field.IREGS, Field.UREGS));
    return !Collections.disjoint(fields, own);
  }

  HardwarePrinter(Output out, Header header, Event event, Set<Field> fields) {
    this.out = out;
    this.event = event;
    this.fields = fields;
    Architecture architecture = Pipeline.architectureOf(header);
    for (int bit = 0; bit < registerNames.length; bit++) {
      registerNames[bit] = architecture == null ? "r" + bit : architecture.registerName(bit);
    }
  }

  void printAccess(SampleRecord record) {
    if (fields.contains(Field.DATA_SRC)) {
      String source = DataSource.describe(record.dataSource());
      sourceWidth = Math.max(sourceWidth, source.length());
      out.hex(record.dataSource(), 16).put(' ').text(source, -sourceWidth);
    }
    if (fields.contains(Field.WEIGHT)) {
      boolean isPacked = event.has(SampleType.WEIGHT_STRUCT);
      out.unsigned(isPacked ? record.weight() & 0xffffffffL : record.weight(), 16);
    }
    if (fields.contains(Field.INS_LAT)) {
      out.unsigned(record.weight() >>> LATENCY_SHIFT & 0xffff, 16);
    }
  }

  void printRegisters(SampleRecord record) {
    if (fields.contains(Field.IREGS)) {
      registers(
          record, record.interruptAbi(), event.interruptRegisters(), record.interruptRegistersAt());
    }
    if (fields.contains(Field.UREGS)) {
      registers(record, record.abi(), event.userRegisters(), record.registersAt());
    }
  }

  private void registers(SampleRecord record, int abi, long mask, int first) {
    if (abi == 0) {
      return;
    }
    out.text(" ABI:").decimal(abi, 0).put(' ');
    int at = first;
    for (long left = mask; left != 0; left &= left - 1, at += Long.BYTES) {
      out.text(registerNames[Long.numberOfTrailingZeros(left)], 5);
      out.text(":0x").hex(record.bytes().getLong(at), 0).put(' ');
    }
  }

  void printPages(SampleRecord record) {
    if (fields.contains(Field.PHYS_ADDR)) {
      out.hex(record.physicalAddress(), 16);
    }
    if (fields.contains(Field.DATA_PAGE_SIZE)) {
      pageSize(record.dataPageSize());
    }
    if (fields.contains(Field.CODE_PAGE_SIZE)) {
      pageSize(record.codePageSize());
    }
  }

  private void pageSize(long bytes) {
    out.put(' ').text(bytes == 0 ? "N/A" : Figures.binarySize(bytes));
  }
}
