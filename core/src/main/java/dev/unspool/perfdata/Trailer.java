package dev.unspool.perfdata;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Who made one of the kernel's records other than a sample, when and where; -1 if unknown. */
public record Trailer(int pid, int tid, long time, int cpu) {
  static final long FIELDS =
      SampleType.TID
          | SampleType.TIME
          | SampleType.ID
          | SampleType.STREAM_ID
          | SampleType.CPU
          | SampleType.IDENTIFIER;

  /** Puts a record that has a trailer, as it would be if {@code heir} had asked for it. */
  public static void transfer(RawRecord record, Events events, Event heir, ByteBuffer out) {
    Trailer trailer = of(record, events);
    int start = out.position();
    int size = 8 * Long.bitCount(events.of(record).sampleType & FIELDS);
    record.copyTo(
        out, record.at(), Math.max(record.at() + RawRecord.HEADER_SIZE, record.end() - size));
    out.put(trailer.toBytes(heir, heir.ids().length == 0 ? 0 : heir.ids()[0], out.order()));
    RawRecord.endAtPosition(out, start);
  }

  byte[] toBytes(Event event, long id) {
    return toBytes(event, id, ByteOrder.nativeOrder());
  }

  private byte[] toBytes(Event event, long id, ByteOrder order) {
    Payload out = new Payload(order);
    if (event.has(SampleType.TID)) {
      out.u32(pid).u32(tid);
    }
    if (event.has(SampleType.TIME)) {
      out.u64(time);
    }
    for (int i = Long.bitCount(event.sampleType & (SampleType.ID | SampleType.STREAM_ID));
        i > 0;
        i--) {
      out.u64(id);
    }
    if (event.has(SampleType.CPU)) {
      out.u32(cpu).u32(0);
    }
    if (event.has(SampleType.IDENTIFIER)) {
      out.u64(id);
    }
    return out.toBytes();
  }

  public static Trailer of(RawRecord record, Events events) {
    if (!events.hasTrailers() || !RecordType.isKernels(record.type())) {
      return new Trailer(-1, -1, Events.NO_TIME, -1);
    }
    Event event = events.of(record);
    var in = record.body();
    in.skip(in.remaining() - 8L * Long.bitCount(event.sampleType & FIELDS));
    int pid = event.has(SampleType.TID) ? in.s32() : -1;
    int tid = event.has(SampleType.TID) ? in.s32() : -1;
    long time = event.has(SampleType.TIME) ? in.u64() : Events.NO_TIME;
    in.skip(8L * Long.bitCount(event.sampleType & (SampleType.ID | SampleType.STREAM_ID)));
    return new Trailer(pid, tid, time, event.has(SampleType.CPU) ? in.s32() : -1);
  }
}
