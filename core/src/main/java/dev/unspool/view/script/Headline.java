package dev.unspool.view.script;

import dev.unspool.process.Task;
import dev.unspool.view.Output;
import java.util.Set;

/** The start of a line: who, where and when. */
final class Headline {
  private static final long SECOND = 1_000_000_000;

  private final Output out;
  private final Set<Field> fields;
  private final boolean padsComm;
  private final Clock clock;
  private int lastTask = -1;
  private byte[] lastText = {};

  Headline(Output out, Set<Field> fields, boolean padsComm, Clock clock) {
    this.out = out;
    this.fields = fields;
    this.padsComm = padsComm;
    this.clock = clock;
  }

  void print(Task task, int cpu, long time) {
    if (task.number() == lastTask) {
      out.bytes(lastText);
    } else {
      int mark = out.mark();
      format(task);
      lastText = out.since(mark);
      lastTask = task.number();
    }
    if (fields.contains(Field.CPU)) {
      out.put('[').zeroPadded(cpu, 3).put(']').put(' ');
    }
    if (fields.contains(Field.TIME)) {
      long shown = clock.show(time);
      long fraction = Long.remainderUnsigned(shown, SECOND);
      out.decimal(Long.divideUnsigned(shown, SECOND), 5).put('.');
      out.zeroPadded(clock.isFine() ? fraction : fraction / 1000, clock.isFine() ? 9 : 6);
      out.put(':').put(' ');
    }
  }

  private void format(Task task) {
    if (fields.contains(Field.COMM)) {
      out.text(out.shown(task.comm()), padsComm ? 16 : 0).put(' ');
    }
    if (fields.contains(Field.PID) && fields.contains(Field.TID)) {
      out.decimal(task.pid(), 5).put('/').decimal(task.tid(), -5).put(' ');
    } else if (fields.contains(Field.PID) || fields.contains(Field.TID)) {
      out.decimal(fields.contains(Field.PID) ? task.pid() : task.tid(), 5).put(' ');
    }
  }
}
