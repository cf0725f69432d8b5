package dev.unspool.record;

import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.process.Task;

/**
 * Keeps the memory of a long recording flat. The serial collector lets old garbage, such as what
 * was known of processes that have ended, pile up to the heap's limit before it looks at it.
 */
final class HeapTrimmer implements SampleSink {
  private static final long SLACK = 32 << 20;

  private long allowed = 2 * SLACK;

  @Override
  public void sample(Sample sample) {}

  @Override
  public void other(RawRecord record, Task task) {
    if (record.type() == RecordType.FINISHED_ROUND && used() > allowed) {
      System.gc();
      allowed = used() + Math.max(SLACK, used() / 2);
    }
  }

  private static long used() {
    return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
  }
}
