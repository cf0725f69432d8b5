package dev.unspool.record.step;

import dev.unspool.isa.Memory;
import dev.unspool.isa.Stepping;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Context;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.PerfDataWriter;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleType;
import dev.unspool.record.event.Planner;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Makes the record that the kernel would have written, had it sampled a thread where it stands. */
final class SampleMaker {
  private static final int ABI_64 = 2;

  /** "Not available" in each of its fields. */
  private static final long NO_DATA_SOURCE = 0x508_0021;

  private static final int DEEPEST_CHAIN = 4096;

  private final Stepping isa;
  private final long usualDepth = Planner.kernelDepth();
  private final ByteBuffer out = ByteBuffer.allocate(1 << 16).order(ByteOrder.nativeOrder());
  private int timeAt;
  private int periodAt;

  SampleMaker(Stepping isa) {
    this.isa = isa;
  }

  void make(SampleRequest request, ByteBuffer registers, BranchTrace trace, Memory memory) {
    Event event = request.source().event();
    out.clear().putInt(RecordType.SAMPLE).putShort((short) RawRecord.USER_MODE).putShort((short) 0);
    putIf(event, SampleType.IDENTIFIER, event.ids()[0]);
    out.putLong(isa.pc(registers)).putInt(request.pid()).putInt(request.tid());
    timeAt = out.position();
    out.putLong(0);
    putIf(event, SampleType.ADDR, 0);
    putIf(event, SampleType.CPU, request.cpu());
    periodAt = out.position();
    out.putLong(0);
    if (event.has(SampleType.STACK_USER)) {
      out.putLong(0); // the chain would have the kernel's frames alone
    } else if (event.has(SampleType.CALLCHAIN)) {
      putChain(event.maxStack() > 0 ? event.maxStack() : usualDepth, registers, memory);
    }
    trace.put(out);
    if (event.has(SampleType.STACK_USER)) {
      isa.putSampled(registers, out.putLong(ABI_64));
      putStack((int) event.attr().get(Field.SAMPLE_STACK_USER), isa.sp(registers), memory);
    }
    putIf(event, SampleType.DATA_SRC, NO_DATA_SOURCE);
    RawRecord.endAtPosition(out, 0);
  }

  private void putIf(Event event, long field, long value) {
    if (event.has(field)) {
      out.putLong(value);
    }
  }

  private void putChain(long depth, ByteBuffer registers, Memory memory) {
    int lengthAt = out.position();
    out.putLong(0).putLong(Context.USER).putLong(isa.pc(registers));
    long least = isa.sp(registers);
    long fp = isa.fp(registers);
    for (int frames = 1; frames < Math.min(depth, DEEPEST_CHAIN) && fp >= least; frames++) {
      ByteBuffer frame = memory.read(fp, 16);
      if (frame.remaining() < 16) {
        break;
      }
      out.putLong(isa.plain(frame.getLong(8)));
      least = fp + 16;
      fp = frame.getLong(0);
    }
    out.putLong(lengthAt, (out.position() - lengthAt) / 8 - 1);
  }

  private void putStack(int wanted, long sp, Memory memory) {
    int room = (PerfDataWriter.MAX_RECORD_SIZE - out.position() - 3 * 8) & ~7;
    ByteBuffer stack = memory.read(sp, Math.min(wanted, room));
    int size = stack.remaining() & ~7;
    out.putLong(size).put(stack.limit(size));
    if (size > 0) {
      out.putLong(size);
    }
  }

  /** The record that was made last. */
  byte[] finish(long time, long period) {
    byte[] record = new byte[out.position()];
    out.putLong(timeAt, time).putLong(periodAt, period).get(0, record);
    return record;
  }
}
