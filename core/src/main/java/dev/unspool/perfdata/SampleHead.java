package dev.unspool.perfdata;

/**
 * The first fields of a sample, which say where it belongs. They are read once, as the record is
 * put in order: when its turn comes, its bytes have left the processor's caches.
 */
@SuppressWarnings("NullAway.Init") // it is read before anyone sees it
public final class SampleHead {
  private Event event;
  private long ip;
  private int pid;
  private int tid;
  private long time;
  private int cpu;
  private long period;

  void read(RawRecord record, Event of) {
    int word = of.has(SampleType.IDENTIFIER) ? 1 : 0;
    event = of;
    ip = of.has(SampleType.IP) ? record.word(word++) : 0;
    pid = of.has(SampleType.TID) ? record.half(word, 0) : -1;
    tid = of.has(SampleType.TID) ? record.half(word++, 1) : -1;
    time = of.has(SampleType.TIME) ? record.word(word++) : 0;
    word += of.wordsBeforeCpu;
    cpu = of.has(SampleType.CPU) ? record.half(word++, 0) : -1;
    period = of.has(SampleType.PERIOD) ? record.word(word) : of.fixedPeriod;
  }

  public Event event() {
    return event;
  }

  public long ip() {
    return ip;
  }

  public int pid() {
    return pid;
  }

  public int tid() {
    return tid;
  }

  /** -1 if it was not recorded. */
  public int cpu() {
    return cpu;
  }

  public long period() {
    return period;
  }

  public long time() {
    return time;
  }
}
