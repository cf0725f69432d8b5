package dev.unspool.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.analysis.Aggregator;
import dev.unspool.analysis.Analysis;
import dev.unspool.analysis.SampleLabels;
import dev.unspool.analysis.SelectionFilter;
import dev.unspool.analysis.ThreadLogger;
import dev.unspool.elf.Binary;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleType;
import dev.unspool.perfdata.WaitFlags;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.Intervals;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile;
import dev.unspool.profile.Selection;
import dev.unspool.profile.ThreadStates;
import dev.unspool.testing.MadeRecording;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Samples that last, and the states of threads. Times and periods are in milliseconds. */
class WaitsTest {
  private static final long MS = 1_000_000;
  private static final int EXEC = 0x2000;

  private final MadeRecording made =
      new MadeRecording()
          .event(SampleType.PERIOD, 0)
          .event(SampleType.PERIOD, 0)
          .with(Attr.Field.CONFIG, 3)
          .feature(Feature.SAMPLE_TIME, 1000 * MS, 2000 * MS)
          .side(RecordType.COMM, EXEC, 7, 1000 * MS, 7, 7, "main");

  private void runs(int tid, long time) {
    made.sample(1, tid, time * MS, 0x1000, MS);
  }

  private void waits(int flags, long start, long end) {
    made.record(RecordType.SAMPLE, 2 | flags, 2L, 0x1000L, 7, 7, end * MS, (end - start) * MS);
  }

  private void task(int type, int tid, long time) {
    made.side(type, 0, 7, time * MS, tid, 7, tid, 7, time * MS);
  }

  private void switches(int tid, int flags, long time) {
    made.side(RecordType.SWITCH, flags, tid, time * MS);
  }

  private Analysis analysis() {
    Analysis analysis = new Reader(made.asFile(8)).analysis();
    analysis.header().events().all().get(1).rename(Event.OFF_CPU_NAME);
    return analysis;
  }

  private static Selection during(String time) {
    BitSet none = new BitSet();
    return new Selection(List.of(), Set.of(), Set.of(), none, none, none, time);
  }

  private List<String> samplesIn(String time) {
    Analysis analysis = analysis();
    List<String> parts = new ArrayList<>();
    analysis.run(
        StackOptions.WHOLE,
        SelectionFilter.of(during(time), analysis.header()),
        s -> parts.add(s.start() / MS + "-" + s.time() / MS + " " + s.period() / MS),
        _ -> {});
    return parts;
  }

  private Map<String, Long> periodsBy(String key) {
    Analysis analysis = analysis();
    Aggregator sums =
        new Aggregator(
            analysis.frames(),
            Aggregator.Detail.STACKS,
            new SampleLabels(analysis, List.of(key), 250 * MS, Set.of()));
    analysis.run(StackOptions.WHOLE, SampleFilter.ALL, sums, _ -> {});
    Map<String, Long> periods = new TreeMap<>();
    Profile profile = sums.profile();
    for (int row = 0; row < profile.rowCount(); row++) {
      periods.merge(profile.labels(row).others().get(key), profile.period(row) / MS, Long::sum);
    }
    return periods;
  }

  private ThreadStates states(Selection selection) {
    Analysis analysis = analysis();
    ThreadLogger logger = new ThreadLogger(analysis.header(), selection);
    analysis.run(StackOptions.NONE, logger, _ -> {}, _ -> {});
    Aggregate aggregate = new AggregateBuilder("made", BinaryFinder.local()).build();
    aggregate.profile().timeline().setThreads(logger.log());
    return ThreadStates.of(aggregate);
  }

  private static String told(ThreadStates.Life life) {
    Intervals intervals = life.intervals();
    StringBuilder text = new StringBuilder().append(life.start() / MS);
    for (int i = 0; i < intervals.size(); i++) {
      text.append(' ').append(intervals.state(i).label()).append(' ').append(intervals.end(i) / MS);
    }
    return text.toString();
  }

  @Test
  void aRangeGetsThePartOfAWaitThatFallsInIt() {
    waits(0, 1000, 2000);
    assertThat(samplesIn("1.3,1.6")).containsExactly("1300-1600 300");
    assertThat(samplesIn("1.99,")).containsExactly("1990-2000 10");
    assertThat(samplesIn("2,3")).isEmpty();
    assertThat(samplesIn("1.1,1.2 1.5,1.7")).containsExactly("1100-1200 100", "1500-1700 200");
    assertThat(samplesIn("10%/2")).containsExactly("1100-1200 100");
  }

  @Test
  void theFirstSliceHasWhatBeganBeforeTheStatedSpan() {
    waits(0, 400, 2000);
    assertThat(samplesIn("50%/1")).containsExactly("400-1500 1100");
    assertThat(samplesIn("50%/2")).containsExactly("1500-2000 500");
  }

  @Test
  void soDoesARangeOfAnImportedWait() {
    AggregateBuilder builder = new AggregateBuilder("text", BinaryFinder.local());
    Metric metric = builder.metric(Metric.OFF_CPU_NAME, Metric.NANOSECONDS);
    int stack = builder.push(-1, builder.frame("nap"));
    builder.addTimed(builder.labels(metric, builder.anyTask(), -1), stack, 1000 * MS, 2000 * MS);
    for (String time : List.of("1.3,1.6", "30%/2", "1,1.1 1.8,")) {
      Profile part = during(time).of(List.of(metric), builder.profile());
      assertThat(part.weightOf(metric).period()).isEqualTo(300 * MS);
    }
  }

  @Test
  void stepsOfTimeShareAWait() {
    waits(0, 1100, 1600);
    assertThat(periodsBy(SampleLabels.TIME))
        .isEqualTo(Map.of("1.000000", 150L, "1.250000", 250L, "1.500000", 100L));
  }

  @Test
  void timeThatWasNotSampledIsSpreadOverItsThreadsLife() {
    task(RecordType.FORK, 8, 1200);
    made.mmap(8, 2000 * MS, Binary.NOT_SAMPLED_AT, 1, Binary.NOT_SAMPLED);
    made.sample(1, 8, 2000 * MS, Binary.NOT_SAMPLED_AT, 400 * MS);
    assertThat(samplesIn("1,1.4")).containsExactly("1200-1400 100");
    assertThat(samplesIn("1.99,2")).containsExactly("1990-2000 5");
  }

  @Test
  void aWaitSaysWhyOrIsUnknown() {
    waits(WaitFlags.BLOCKED, 1010, 1110);
    waits(WaitFlags.PREEMPTED, 1120, 1140);
    waits(0, 1150, 1153);
    assertThat(periodsBy(SampleLabels.WAIT_STATE))
        .isEqualTo(Map.of("blocked", 100L, "runnable", 20L, "unknown", 3L));
    assertThat(told(states(Selection.ALL).threads().getFirst()))
        .isEqualTo(
            "1000 running 1010 blocked 1110 running 1120 runnable 1140 running 1150"
                + " not running 1153");
    assertThat(told(states(during("1.1,1.13")).threads().getFirst()))
        .isEqualTo("1100 blocked 1110 running 1120 runnable 1130");
  }

  @Test
  void aLongSilenceBetweenWaitsIsNotTakenForRunning() {
    waits(WaitFlags.BLOCKED, 1000, 1100);
    runs(7, 1101);
    waits(WaitFlags.BLOCKED, 1900, 2000);
    assertThat(told(states(Selection.ALL).threads().getFirst()))
        .isEqualTo("1000 blocked 1100 running 1101 unknown 1900 blocked 2000");
  }

  @Test
  void withoutWaitsRunningIsEstimated() {
    task(RecordType.FORK, 8, 1100);
    runs(8, 1201);
    runs(8, 1202);
    task(RecordType.EXIT, 8, 1300);
    task(RecordType.FORK, 8, 1400);
    task(RecordType.EXIT, 7, 1500);
    ThreadStates states = states(Selection.ALL);
    assertThat(states.isEstimated()).isTrue();
    assertThat(states.threads().stream().map(WaitsTest::told))
        .containsExactly(
            "1000 not running 1500",
            "1100 not running 1200 running 1202 not running 1300",
            "1400 not running 1500");
    assertThat(states.threads().get(1).parent()).isSameAs(states.threads().getFirst());
  }

  @Test
  void switchesGiveStatesAndParallelism() {
    made.with(Attr.Field.CONTEXT_SWITCH, 1);
    runs(7, 1001);
    task(RecordType.FORK, 8, 1100);
    switches(8, 0, 1110);
    runs(7, 1111);
    runs(8, 1111);
    switches(7, RawRecord.SWITCH_OUT, 1200);
    runs(8, 1201);
    switches(8, RawRecord.SWITCH_OUT | RawRecord.SWITCH_PREEMPTED, 1300);
    switches(8, 0, 1350);
    task(RecordType.EXIT, 8, 1400);
    switches(7, 0, 1400);
    runs(7, 1500);
    assertThat(periodsBy(SampleLabels.PARALLELISM)).isEqualTo(Map.of("1", 3L, "2", 2L));
    ThreadStates states = states(Selection.ALL);
    assertThat(states.isEstimated()).isFalse();
    assertThat(states.threads().stream().map(WaitsTest::told))
        .containsExactly(
            "1000 running 1200 blocked 1400 running 1500",
            "1100 runnable 1110 running 1300 runnable 1350 running 1400");
  }
}
