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
import dev.unspool.testing.MadeRecording;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class WakeupFilterTest {
  private static final int SLEEPER = 7;
  private static final int BY_THREAD = 0;
  private static final int BY_INTERRUPT = 0x08 << 16;

  private final MadeRecording made =
      new MadeRecording().event(SampleType.RAW | SampleType.STACK_USER, 0);

  private void sleeps() {
    made.side(RecordType.SWITCH, RawRecord.SWITCH_OUT, SLEEPER, 1);
  }

  private void wakes(int waker, int flags) {
    made.sample(1, waker, 1, -4096, 12, flags, SLEEPER, 0, 8L, 0x5ec2e7L, 8L);
  }

  /** Each as its thread, and what became of the user stack. */
  private List<String> kept() {
    PerfData data = PerfData.of(MappedFile.of(ByteBuffer.wrap(made.asFile(8))));
    Events events = data.header().events();
    Event event = events.all().getFirst();
    WakeupFilter filter =
        new WakeupFilter(data.records(), events, event, raw -> raw.getInt(4), List.of());
    List<String> kept = new ArrayList<>();
    SampleRecord fields = new SampleRecord();
    for (RawRecord record; (record = filter.next()) != null; record.release()) {
      if (record.type() == RecordType.SAMPLE) {
        fields.parse(record, event);
        kept.add(fields.tid() + (fields.stackSize() > 0 ? " with its stack" : " bare"));
      }
    }
    return kept;
  }

  @Test
  void aWaitHasOneWakeupAndAnInterruptHasNoUserStack() {
    made.side(RecordType.SWITCH, 0, 8, 1);
    wakes(8, BY_THREAD);
    sleeps();
    wakes(8, BY_THREAD);
    wakes(8, BY_THREAD);
    sleeps();
    wakes(8, BY_INTERRUPT);
    assertThat(kept()).containsExactly("8 with its stack", "8 bare");
  }

  @Test
  void theStackOfAChildThatDidNotInheritTheEventsIsNotKept() {
    made.side(RecordType.FORK, 0, SLEEPER, 1, 9, SLEEPER, 9, SLEEPER, 1L);
    sleeps();
    wakes(9, BY_THREAD);
    assertThat(kept()).containsExactly("9 bare");
  }
}
