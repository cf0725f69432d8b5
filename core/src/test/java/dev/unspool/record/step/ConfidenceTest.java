package dev.unspool.record.step;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.record.step.Confidence.Level;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

class ConfidenceTest {
  private final Confidence confidence = new Confidence();
  private final SplittableRandom random = new SplittableRandom(1);

  private List<Level> take(int samples, boolean goAstray) {
    List<Level> levels = new ArrayList<>();
    for (int i = 0; i < samples; i++) {
      Level level = confidence.next(random);
      confidence.note(level, goAstray);
      levels.add(level);
    }
    return levels;
  }

  @Test
  void trustIsEarnedAndOneMistakeEndsIt() {
    assertThat(take(16, false)).containsOnly(Level.CHECKING);
    assertThat(Collections.frequency(take(1600, false), Level.CHECKING)).isBetween(70, 130);
    confidence.note(Level.CHECKING, true);
    assertThat(take(16, false)).containsOnly(Level.CHECKING);
  }

  @Test
  void aRacingProgramIsFollowedWithCareUntilItCalmsDown() {
    List<Level> racing = take(800, true);
    assertThat(racing).doesNotContain(Level.TRUSTING);
    assertThat(Collections.frequency(racing, Level.CAREFUL)).isBetween(650, 750);
    assertThat(take(200, false).subList(100, 200)).doesNotContain(Level.CAREFUL);
  }
}
