package dev.unspool.record.capture;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class HandoverTest {
  private static final int PAUSE = 20;

  private final Handover handover = new Handover();
  private long now;
  private long bytes;

  /** How often the pipeline is woken in a second, in which each pause brings so many bytes. */
  private int wakeUps(long bytesEach, boolean isUrgent) {
    int count = 0;
    for (int i = 0; i < 1000 / PAUSE; i++) {
      now += PAUSE;
      bytes += bytesEach;
      if (handover.isDue(now, bytes, isUrgent)) {
        bytes = 0;
        count++;
      }
    }
    return count;
  }

  @Test
  void ordinarySamplesGatherUntilTheyAreOldOrMany() {
    assertThat(wakeUps(1000, false)).isEqualTo(5);
    assertThat(wakeUps(Handover.MOST_BYTES, false)).isEqualTo(25);
  }

  @Test
  void whatNeedsTheLiveProcessDoesNotWait() {
    assertThat(wakeUps(0, true)).isEqualTo(50);
    handover.stayPrompt();
    assertThat(wakeUps(1, false)).isEqualTo(50);
  }

  @Test
  void anUrgentRecordDoesNotPutOffTheWrite() {
    assertThat(handover.isDue(160, 1000, true)).isTrue();
    assertThat(handover.endsInterval()).isFalse();
    assertThat(handover.isDue(180, 1000, false)).isFalse();
    assertThat(handover.isDue(200, 2000, false)).isTrue();
    assertThat(handover.endsInterval()).isTrue();
  }

  @Test
  void heldSamplesGetTheirRoundsBeforeItGoesIdle() {
    assertThat(wakeUps(1, false) + wakeUps(0, false)).isEqualTo(10);
    assertThat(handover.isIdle()).isFalse();
    assertThat(wakeUps(0, false)).isEqualTo(1);
    assertThat(handover.isIdle()).isTrue();

    handover.hurry();
    assertThat(wakeUps(0, false))
        .as("and that of the interval")
        .isEqualTo(Handover.HURRIED_PAUSES + 1);
  }

  @Test
  void aDumpIsUrgentUnlessAnEarlierOneVouchesForIt() {
    DumpEnds ends = new DumpEnds();
    long top = 0x7000_0000;
    assertThat(ends.mayBeCut(7, top, false)).as("the first").isTrue();
    assertThat(ends.mayBeCut(7, top, false)).isFalse();
    assertThat(ends.mayBeCut(8, top, false)).as("another thread's").isTrue();
    assertThat(ends.mayBeCut(7, top - 4096, false)).as("at an absent page").isTrue();

    // The stack is read only once three cut samples have come, and the thread may soon be gone.
    for (int sample = 0; sample < 3; sample++) {
      assertThat(ends.mayBeCut(7, top + 100, true)).as("each that is full").isTrue();
    }
  }
}
