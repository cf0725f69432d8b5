package dev.unspool.view.script;

import dev.unspool.base.Cursor;
import dev.unspool.perfdata.CommRecord;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.TaskRecord;
import dev.unspool.view.Output;
import java.util.HexFormat;
import java.util.List;

/** Prints what follows the name of a record other than a sample. Other tools parse this text. */
final class RecordPrinter {
  /** The bit of {@code misc} for a mapping of data, a name by exec, or a switch out. */
  static final int MARKED = 0x2000;

  private static final List<String> NAMESPACES =
      List.of("net", "uts", "ipc", "pid", "user", "mnt", "cgroup");
  private static final int BYTES_PER_LINE = 16;

  private RecordPrinter() {}

  static void print(RawRecord record, Output out) {
    Cursor in = record.body();
    switch (record.type()) {
      case RecordType.MMAP, RecordType.MMAP2 -> mapping(record, out);
      case RecordType.COMM -> {
        CommRecord comm = CommRecord.of(record);
        out.text(comm.isExec() ? " exec: " : ": ").name(comm.name());
        out.text(":" + comm.pid() + "/" + comm.tid());
      }
      case RecordType.FORK, RecordType.EXIT -> {
        TaskRecord task = TaskRecord.of(record);
        out.text("(" + task.pid() + ":" + task.tid() + "):");
        out.text("(" + task.parentPid() + ":" + task.parentTid() + ")");
      }
      case RecordType.SWITCH, RecordType.SWITCH_CPU_WIDE -> contextSwitch(record, out);
      case RecordType.LOST -> out.text(" lost ").unsigned(in.skip(8).u64(), 0);
      case RecordType.NAMESPACES -> namespaces(in, out);
      case RecordType.CGROUP ->
          out.text(" cgroup: ").unsigned(in.u64(), 0).put(' ').name(in.padded(in.remaining()));
      case RecordType.KSYMBOL -> {
        out.text(" addr ").hex(in.u64(), 0).text(" len " + in.u32() + " type " + in.u16());
        out.text(" flags 0x").hex(in.u16(), 0).text(" name ").name(in.padded(in.remaining()));
      }
      case RecordType.BPF_EVENT ->
          out.text(" type " + in.u16() + ", flags " + in.u16() + ", id " + in.u32());
      case RecordType.TEXT_POKE -> textPoke(in, out);
      default -> {}
    }
  }

  private static void mapping(RawRecord record, Output out) {
    MmapRecord mmap = MmapRecord.of(record);
    out.text(" " + mmap.pid() + "/" + mmap.tid() + ": [" + hex(mmap.start()));
    out.text("(" + hex(mmap.length()) + ") @ " + hex(mmap.offset()));
    if (record.type() == RecordType.MMAP) {
      out.text(mmap.isExecutable() ? "]: x " : "]: r ").name(mmap.name());
      return;
    }
    MmapRecord.FileId file = mmap.file();
    if (file.buildId().isEmpty()) {
      out.text(" " + twoDigits(file.major()) + ":" + twoDigits(file.minor()) + " ");
      out.unsigned(file.inode(), 0).put(' ').unsigned(file.generation(), 0);
    } else {
      out.text(" <" + file.buildId() + ">");
    }
    out.text("]: ").put((mmap.protection() & MmapRecord.READ) != 0 ? 'r' : '-');
    out.put((mmap.protection() & MmapRecord.WRITE) != 0 ? 'w' : '-');
    out.put(mmap.isExecutable() ? 'x' : '-').put(mmap.shared() ? 's' : 'p');
    out.put(' ').name(mmap.name());
  }

  private static void contextSwitch(RawRecord record, Output out) {
    boolean isOut = (record.misc() & MARKED) != 0;
    boolean isPreempted = (record.misc() & RawRecord.SWITCH_PREEMPTED) != 0;
    out.put(' ').text(!isOut ? "IN" : isPreempted ? "OUT preempt" : "OUT", -11);
    if (record.type() == RecordType.SWITCH_CPU_WIDE) {
      Cursor in = record.body();
      out.text(isOut ? "  next" : "  prev").text(" pid/tid: ");
      out.decimal(in.s32(), 5).put('/').decimal(in.s32(), -5);
    }
  }

  private static void namespaces(Cursor in, Output out) {
    out.text(" " + in.s32() + "/" + in.s32());
    long count = in.u64();
    out.text(" - nr_namespaces: ").unsigned(count, 0).text("\n\t\t[");
    for (int i = 0; i < count; i++) {
      out.text(i == 0 ? "" : i % 4 == 0 ? ", \n\t\t " : ", ");
      out.text(i + "/" + (i < NAMESPACES.size() ? NAMESPACES.get(i) : "UNKNOWN") + ": ");
      out.unsigned(in.u64(), 0).text("/" + hex(in.u64()));
    }
    out.put(']');
  }

  private static void textPoke(Cursor in, Output out) {
    out.put(' ').hex(in.u64(), 0);
    int oldLength = in.u16();
    int newLength = in.u16();
    out.text(" old len " + oldLength + " new len " + newLength);
    code("Old", in.take(oldLength), out);
    code("New", in.take(newLength), out);
  }

  private static void code(String age, Cursor in, Output out) {
    while (in.hasRemaining()) {
      byte[] line = in.copy(Math.min(BYTES_PER_LINE, in.remaining()));
      out.put('\n').spaces(12).text(age + " bytes: " + HexFormat.ofDelimiter(" ").formatHex(line));
    }
  }

  /** As printf's {@code %#x}. */
  private static String hex(long value) {
    return value == 0 ? "0" : "0x" + Long.toHexString(value);
  }

  private static String twoDigits(int value) {
    return (value >>> 4 == 0 ? "0" : "") + Integer.toHexString(value);
  }
}
