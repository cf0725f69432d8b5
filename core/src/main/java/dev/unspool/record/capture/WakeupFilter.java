package dev.unspool.record.capture;

import com.carrotsearch.hppc.IntHashSet;
import dev.unspool.linux.Host;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.perfdata.SampleType;
import dev.unspool.perfdata.TaskRecord;
import dev.unspool.perfdata.Trailer;
import dev.unspool.perfdata.Wakeups;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Keeps one wake-up for each wait of a recorded thread.
 *
 * <p>The kernel reports a wake-up to the events of both threads, so one between two recorded
 * threads comes twice. It has the registers and the user stack of whatever was running. Those are
 * dropped unless that is a recorded thread, and no interrupt: another process's memory is not ours
 * to keep.
 */
final class WakeupFilter implements RecordSource {
  private final RecordSource source;
  private final Events events;
  private final Event event;
  private final ToIntFunction<ByteBuffer> woken;
  private final int self = Host.processId();
  private final SampleRecord fields = new SampleRecord();
  private final RawRecord.Pool records = new RawRecord.Pool();
  private final IntHashSet recorded = new IntHashSet();
  private final IntHashSet blocked = new IntHashSet();

  /**
   * @param woken reads the woken thread's id from a sample's raw data
   * @param threads those that were attached to, and may have been blocked all along
   */
  WakeupFilter(
      RecordSource source,
      Events events,
      Event event,
      ToIntFunction<ByteBuffer> woken,
      List<Integer> threads) {
    this.source = source;
    this.events = events;
    this.event = event;
    this.woken = woken;
    threads.forEach(recorded::add);
    threads.forEach(blocked::add);
  }

  @Override
  public @Nullable RawRecord next() {
    for (RawRecord record; (record = source.next()) != null; record.release()) {
      if (record.type() != RecordType.SAMPLE) {
        note(record);
        return record;
      } else if (events.of(record).index() != event.index()) {
        return record;
      }
      fields.parse(record, event);
      ByteBuffer raw = fields.raw();
      boolean isInterrupt = Wakeups.isByInterrupt(raw);
      boolean isRecorded = recorded.contains(fields.tid());
      boolean endsOurStop = !isInterrupt && !isRecorded && fields.pid() == self;
      if (blocked.remove(woken.applyAsInt(raw)) && !endsOurStop) {
        if (isRecorded && !isInterrupt) {
          return record;
        }
        RawRecord bare = withoutUserPart(record);
        record.release();
        return bare;
      }
    }
    return null;
  }

  private void note(RawRecord record) {
    switch (record.type()) {
      case RecordType.SWITCH -> {
        int tid = Trailer.of(record, events).tid();
        recorded.add(tid); // a fork would not tell whether its child has our events
        int flags = record.misc() & (RawRecord.SWITCH_OUT | RawRecord.SWITCH_PREEMPTED);
        var _ = flags == RawRecord.SWITCH_OUT ? blocked.add(tid) : blocked.remove(tid);
      }
      case RecordType.COMM -> recorded.add(Trailer.of(record, events).tid());
      case RecordType.EXIT -> recorded.remove(TaskRecord.of(record).tid());
      default -> {}
    }
  }

  /** As the kernel would have made it for a thread of its own. */
  private RawRecord withoutUserPart(RawRecord record) {
    ByteBuffer out = ByteBuffer.allocate(record.size()).order(record.bytes().order());
    fields.hideUserChain();
    record.copyTo(out, record.at(), fields.chainAt() + Long.BYTES * fields.chainLength());
    if (event.has(SampleType.CALLCHAIN)) {
      out.putLong(fields.chainAt() - record.at() - Long.BYTES, fields.chainLength());
    }
    record.copyTo(out, fields.afterChain(), fields.branchCountAt());
    for (long field : new long[] {SampleType.REGS_USER, SampleType.STACK_USER}) {
      if (event.has(field)) {
        out.putLong(0);
      }
    }
    record.copyTo(out, fields.weightAt(), record.end());
    RawRecord.endAtPosition(out, 0);
    return records.take(Arrays.copyOf(out.array(), out.position()), record.position());
  }
}
