package dev.unspool.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.analysis.Aggregator;
import dev.unspool.analysis.Analysis;
import dev.unspool.perfdata.Context;
import dev.unspool.perfdata.SampleType;
import dev.unspool.profile.Profile;
import dev.unspool.testing.MadeRecording;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the workers do for a sink must not show in the result. */
class ManyCoresTest {
  private static final int SAMPLES = 40_000;

  /** Threads that call and return at random, and a few samples whose chains overrun them. */
  private static final byte[] RECORDING = recording();

  private static byte[] recording() {
    Random random = new Random(20);
    MadeRecording made = new MadeRecording().event(SampleType.CALLCHAIN, 0);
    List<List<Long>> stacks = new ArrayList<>();
    for (int time = 1; time <= SAMPLES; time++) {
      int thread = random.nextInt(Math.min(time, 200));
      while (stacks.size() <= thread) {
        stacks.add(new ArrayList<>());
      }
      List<Long> stack = stacks.get(thread);
      stack.subList(0, Math.min(stack.size(), random.nextInt(5))).clear();
      for (int calls = random.nextInt(3); calls >= 0; calls--) {
        stack.addFirst(0x1000L + random.nextInt(random.nextInt(50) == 0 ? 5000 : 2));
      }
      List<Object> chain = new ArrayList<>(stack);
      chain.addFirst(Context.USER);
      chain.addFirst(time % 9_999 == 0 ? 1000L : chain.size());
      made.sample(1, 1 + thread, time, stack.getFirst(), chain.toArray());
    }
    return made.asFile(8);
  }

  private static SampleSink unprepared(Aggregator sink) {
    return sample -> sink.sample(sample);
  }

  private static StackOptions on(int cores) {
    return new StackOptions(StackOptions.UNLIMITED, Set.of(), cores);
  }

  /** With the numbers of its frames and stacks, on which the order of equal rows depends. */
  private static List<String> rowsOf(Profile profile) {
    List<String> rows = new ArrayList<>();
    for (int row = 0; row < profile.rowCount(); row++) {
      int[] frames = profile.stacks().frames(profile.stack(row));
      long[] addresses = Arrays.stream(frames).mapToLong(profile.frames()::address).toArray();
      rows.add(
          List.of(profile.labels(row).task().tid(), profile.leaf(row), profile.stack(row))
              + Arrays.toString(frames)
              + Arrays.toString(addresses)
              + profile.samples(row));
    }
    for (int i = 0; i < profile.timeline().size(); i++) {
      rows.add(profile.timeline().end(i) + " in " + profile.timeline().row(i));
    }
    return rows;
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 8, 64})
  void aProfileIsAsIfOneThreadHadAddedEachSample(int cores) {
    Reader alone = new Reader(RECORDING);
    Aggregator plain = new Aggregator(alone.analysis().frames(), Aggregator.Detail.TIMELINE);
    alone.analysis().run(on(1), SampleFilter.ALL, unprepared(plain), _ -> {});
    Reader shared = new Reader(RECORDING);
    Aggregator helped = new Aggregator(shared.analysis().frames(), Aggregator.Detail.TIMELINE);
    shared.analysis().run(on(cores), SampleFilter.ALL, helped, _ -> {});

    assertThat(helped.profile().timeline().size()).isEqualTo(SAMPLES - 4);
    assertThat(helped.profile().rowCount()).as("rows recur").isLessThan(SAMPLES * 9 / 10);
    assertThat(rowsOf(helped.profile()).equals(rowsOf(plain.profile()))).isTrue();
    assertThat(shared.warnings())
        .isEqualTo(alone.warnings())
        .singleElement()
        .asString()
        .contains("do not fit its size) and in 3 more places");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 8})
  void aWorkersFailureEndsTheRun(int cores) {
    Analysis analysis = new Reader(RECORDING).analysis();
    SampleSink failing =
        new SampleSink() {
          @Override
          public void sample(Sample sample) {}

          @Override
          public void prepare(Sample sample) {
            if (sample.time() == SAMPLES / 2) {
              throw new IllegalStateException("half way");
            }
          }
        };
    assertThatThrownBy(() -> analysis.run(on(cores), SampleFilter.ALL, failing, _ -> {}))
        .hasMessage("half way");
  }
}
