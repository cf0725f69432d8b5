package dev.unspool.view.script;

import dev.unspool.base.Text;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.Trailer;
import dev.unspool.pipeline.Sample;
import dev.unspool.process.Task;
import dev.unspool.view.Output;
import dev.unspool.view.header.WallClock;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The start of a line: who, where and when. */
final class SampleLinePrinter {
  private static final long SECOND = 1_000_000_000;
  private static final int COMPACT_COMM = 8;
  private static final String MODES = " KUHGg  ";

  private final Output out;
  private final Set<Field> fields;
  private final boolean padsComm;
  private final boolean isCompact;
  private final Clock clock;
  private final @Nullable WallClock wallClock;
  private int lastTask = -1;
  private byte[] lastText = {};

  SampleLinePrinter(
      Output out, Header header, Set<Field> fields, Script.Style style, boolean padsComm) {
    this.out = out;
    this.fields = fields;
    this.padsComm = padsComm;
    isCompact = style.has(Script.Flag.COMPACT);
    clock = style.clock();
    wallClock = fields.contains(Field.TOD) ? WallClock.of(header) : null;
  }

  void print(Sample sample) {
    Task task = sample.task();
    if (task.number() == lastTask) {
      out.bytes(lastText);
    } else {
      int mark = out.mark();
      printThread(task.comm(), task.pid(), task.tid());
      lastText = out.since(mark);
      lastTask = task.number();
    }
    printMoment(sample.record(), sample.head().cpu(), sample.time());
  }

  /** As in perf, the name is that of the record's subject, and the ids are those of its maker. */
  void print(RawRecord record, Task subject, Trailer maker) {
    boolean isKnown = maker.tid() != -1;
    printThread(
        subject.comm(),
        isKnown ? maker.pid() : subject.pid(),
        isKnown ? maker.tid() : subject.tid());
    printMoment(record, Math.max(0, maker.cpu()), maker.time());
  }

  private void printThread(String comm, int pid, int tid) {
    if (fields.contains(Field.COMM) && isCompact) {
      byte[] bytes = Text.encode(comm);
      String cut = Text.decode(bytes, 0, Math.min(bytes.length, COMPACT_COMM));
      out.text(out.shown(cut), COMPACT_COMM).put(' ');
    } else if (fields.contains(Field.COMM)) {
      out.text(out.shown(comm), padsComm ? 16 : 0).put(' ');
    }
    if (fields.contains(Field.PID) && fields.contains(Field.TID)) {
      out.decimal(pid, 5).put('/').decimal(tid, -5).put(' ');
    } else if (fields.contains(Field.PID) || fields.contains(Field.TID)) {
      out.decimal(fields.contains(Field.PID) ? pid : tid, 5).put(' ');
    }
  }

  private void printMoment(RawRecord record, int cpu, long time) {
    if (fields.contains(Field.CPU)) {
      if (isCompact) {
        out.decimal(cpu, 3).put(' ');
      } else {
        out.put('[').zeroPadded(cpu, 3).put(']').put(' ');
      }
    }
    if (fields.contains(Field.MISC)) {
      int mode = MODES.charAt(record.misc() & 7);
      out.text((mode == ' ' ? "" : Character.toString(mode)) + marks(record), -6);
    }
    if (wallClock != null) {
      out.text(wallClock.format(time, clock.isFine())).put(' ');
    }
    if (fields.contains(Field.TIME)) {
      long shown = clock.show(time);
      long fraction = Long.remainderUnsigned(shown, SECOND);
      out.decimal(Long.divideUnsigned(shown, SECOND), 5).put('.');
      out.zeroPadded(clock.isFine() ? fraction : fraction / 1000, clock.isFine() ? 9 : 6);
      out.put(':').put(' ');
    }
  }

  private static String marks(RawRecord record) {
    if ((record.misc() & RecordPrinter.MARKED) == 0) {
      return "";
    }
    return switch (record.type()) {
      case RecordType.MMAP, RecordType.MMAP2 -> "M";
      case RecordType.COMM -> "E";
      case RecordType.SWITCH, RecordType.SWITCH_CPU_WIDE ->
          (record.misc() & RawRecord.SWITCH_PREEMPTED) == 0 ? "S" : "Sp";
      default -> "";
    };
  }
}
