package dev.unspool.record.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.base.MappedFile;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.PerfData;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.perfdata.SampleType;
import dev.unspool.perfdata.WaitFlags;
import dev.unspool.testing.MadeRecording;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class OffCpuTest {
  private static final int OUT = RawRecord.SWITCH_OUT;
  private static final long END = 1000;

  private final MadeRecording made = new MadeRecording().event(SampleType.PERIOD, 0);

  private void switches(int tid, int flags, long time) {
    made.side(RecordType.SWITCH, flags, tid, time);
  }

  /** Each as its thread, start, end and cause. */
  private List<String> waits(Long... pauses) {
    PerfData data = PerfData.of(MappedFile.of(ByteBuffer.wrap(made.asFile(8))));
    Events events = data.header().events();
    Event event = events.all().getFirst();
    OffCpu source =
        new OffCpu(data.records(), events, event, 0, new ArrayDeque<>(List.of(pauses)), () -> END);
    List<String> waits = new ArrayList<>();
    SampleRecord fields = new SampleRecord();
    for (RawRecord record; (record = source.next()) != null; record.release()) {
      fields.parse(record, event);
      int cause = record.bytes().getShort(record.at() + 4) & ~RawRecord.USER_MODE;
      waits.add(
          "%d %d-%d %s"
              .formatted(
                  fields.tid(),
                  fields.time() - fields.period(),
                  fields.time(),
                  cause == WaitFlags.BLOCKED
                      ? "blocked"
                      : cause == WaitFlags.PREEMPTED ? "preempted" : "?"));
    }
    return waits;
  }

  @Test
  void aWaitIsStoredAtItsEndWithItsCause() {
    switches(7, OUT, 100);
    switches(8, OUT | RawRecord.SWITCH_PREEMPTED, 150);
    switches(8, 0, 200);
    switches(7, 0, 300);
    switches(8, OUT, 400);
    assertThat(waits())
        .containsExactly("8 150-200 preempted", "7 100-300 blocked", "8 400-1000 blocked");
  }

  @Test
  void aThreadThatIsFoundAsleepAfterAPauseWaitsAnew() {
    switches(7, OUT, 100);
    made.sample(1, 7, 500, 0x1000, 0L);
    switches(7, 0, 800);
    assertThat(waits(300L)).containsExactly("7 100-300 blocked", "7 500-800 blocked");
  }

  @Test
  void aPauseEndsAWaitWhereItIsAndNotWhenItsThreadIsNextSeen() {
    switches(7, OUT, 100);
    switches(7, 0, 800);
    switches(7, OUT, 900);
    assertThat(waits(300L)).containsExactly("7 100-300 blocked", "7 900-1000 blocked");
  }
}
