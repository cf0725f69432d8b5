package dev.unspool.perfdata;

/** Who made one of the kernel's records other than a sample, when and where; -1 if unknown. */
public record Trailer(int pid, int tid, long time, int cpu) {
  static final long FIELDS =
      SampleType.TID
          | SampleType.TIME
          | SampleType.ID
          | SampleType.STREAM_ID
          | SampleType.CPU
          | SampleType.IDENTIFIER;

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
