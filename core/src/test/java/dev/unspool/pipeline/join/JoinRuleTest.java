package dev.unspool.pipeline.join;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.base.Extent;
import dev.unspool.process.Task;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import dev.unspool.unwind.Frames;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The rule by which cut stacks are joined, on a made-up thread. Times are in milliseconds. */
class JoinRuleTest {
  private static final Task TASK = new Task(0, 1, 1, "made", "");
  private static final long SLOT = 0x9000;
  private static final long FRAME = 0x8000;
  private static final long MILLISECOND = 1_000_000;

  // Addresses of code.
  private static final long USUAL = 0xa0;
  private static final long RARE = 0xb0;
  private static final long LEAF = 0x10;
  private static final long OTHER_LEAF = 0x20;

  private final CallerHistory history = new CallerHistory();
  private final List<StackReading> unread = new ArrayList<>();
  private final DeepThread thread =
      new DeepThread(
          1,
          new StackReader() {
            @Override
            public void pageIn(int tid, Extent part) {}

            @Override
            public void watch(int tid, Extent part, long slot) {}

            @Override
            public void takeReadings(int tid, List<StackReading> into) {
              into.addAll(unread);
              unread.clear();
            }

            @Override
            public void close() {}
          });
  private long now;
  private long interval = MILLISECOND;

  /**
   * A reading of a stack that has this caller. Equal activations have left the watchpoint alone.
   */
  private void read(long caller, long activation) {
    now += MILLISECOND / 2;
    ByteBuffer bytes = ByteBuffer.allocate(8).putLong(0, caller);
    unread.add(
        new StackReading(now, now + 1, new StackReading.Watched(SLOT, activation), SLOT, bytes));
  }

  private CutStack sample(long leaf) {
    now += MILLISECOND / 2;
    Frames frames = new Frames();
    addDumped(frames, leaf);
    CutStack cut = new CutStack(TASK, now, new UserStack(frames, 0, 1, leaf), history);
    thread.add(
        cut,
        interval,
        SLOT,
        (reading, out) -> {
          addDumped(out, leaf);
          out.add(null, reading.bytes().getLong(0), true, SLOT + 8, Origin.TABLE);
          return End.ROOT;
        });
    return cut;
  }

  private static void addDumped(Frames frames, long leaf) {
    frames.add(null, leaf, false, FRAME - 8, Origin.SAMPLED);
    frames.add(null, 0x50, true, FRAME, Origin.TABLE);
  }

  /** One long call. */
  private List<CutStack> call(long caller, long leaf, int millis) {
    long activation = now;
    List<CutStack> samples = new ArrayList<>();
    for (int i = 0; i < millis; i++) {
      read(caller, activation);
      samples.add(sample(leaf));
    }
    read(caller, activation);
    return samples;
  }

  /** The caller that each is joined to, or 0. */
  private List<Long> callersOf(List<CutStack> samples) {
    samples.forEach(thread::release);
    return samples.stream()
        .map(CutStack::pathByReadings)
        .map(path -> path == CallerHistory.UNKNOWN ? 0 : history.address(history.caller(path)))
        .toList();
  }

  @Test
  void aSilentWatchpointTellsCallersApartThatShareEverythingElse() {
    List<CutStack> first = call(USUAL, LEAF, 30);
    List<CutStack> second = call(RARE, LEAF, 2);
    List<CutStack> third = call(USUAL, LEAF, 30);
    assertThat(callersOf(first)).containsOnly(USUAL);
    assertThat(callersOf(second)).containsOnly(RARE);
    assertThat(callersOf(third)).containsOnly(USUAL);
  }

  @Test
  void aCallThatNoReadingSawIsNotJoinedToTheUsualOne() {
    call(USUAL, LEAF, 30);
    List<CutStack> unseen = List.of(sample(OTHER_LEAF));
    call(USUAL, LEAF, 30);
    assertThat(callersOf(unseen)).containsOnly(0L);
  }

  @Test
  void norIsOneWithTheUsualStackOnceARivalIsKnown() {
    call(RARE, OTHER_LEAF, 2);
    call(USUAL, LEAF, 30);
    List<CutStack> unseen = List.of(sample(LEAF));
    call(USUAL, LEAF, 30);
    assertThat(callersOf(unseen)).containsOnly(0L);
  }

  @Test
  void samplesFromBeforeTheWatchGoByTheirOwnFrames() {
    List<CutStack> early = List.of(sample(LEAF), sample(OTHER_LEAF), sample(0x30));
    call(USUAL, LEAF, 30);
    call(RARE, OTHER_LEAF, 2);
    call(USUAL, LEAF, 2);
    assertThat(callersOf(early)).containsExactly(USUAL, RARE, 0L);
  }

  @ParameterizedTest
  @CsvSource({"1000, 160", "7, 0"})
  void briefCallsAreJoinedOnlyIfEveryReadingAgrees(int oneRivalIn, long expected) {
    List<CutStack> samples = new ArrayList<>();
    read(USUAL, now);
    for (int i = 1; i <= 30; i++) {
      samples.add(sample(LEAF));
      read(i % oneRivalIn == 0 ? RARE : USUAL, now);
    }
    assertThat(callersOf(samples)).containsOnly(expected);
  }

  @Test
  void butNotOneWhoseStackIsTooRareForAnyReadingToHaveMetIt() {
    List<CutStack> usual = new ArrayList<>();
    List<CutStack> rare = new ArrayList<>();
    for (int i = 1; i <= 100; i++) {
      read(USUAL, now);
      (i % 40 == 0 ? rare : usual).add(sample(i % 40 == 0 ? OTHER_LEAF : LEAF));
    }
    assertThat(callersOf(usual)).containsOnly(USUAL);
    assertThat(callersOf(rare)).containsOnly(0L);
  }

  /** With no interval the event is one such as a page fault, which says nothing of the time. */
  @ParameterizedTest
  @CsvSource({"1, 0, 160", "1, 2, 0", "0, 0, 0"})
  void whatAThreadLeftBehindBeforeItPausedIsNoSighting(long millis, long pause, long expected) {
    interval = millis * MILLISECOND;
    List<CutStack> samples = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      samples.add(sample(LEAF));
      now += pause * MILLISECOND;
      read(USUAL, now);
    }
    assertThat(callersOf(samples)).containsOnly(expected);
  }

  @Test
  void norIsAReadingBetweenSamplesOfOtherWork() {
    List<CutStack> samples = new ArrayList<>();
    for (int i = 0; i < 30; i++) {
      samples.add(sample(LEAF));
      read(USUAL, now);
      thread.endRun();
      read(USUAL, now);
    }
    assertThat(callersOf(samples)).containsOnly(0L);
  }
}
