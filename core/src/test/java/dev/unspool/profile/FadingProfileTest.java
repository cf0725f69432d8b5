package dev.unspool.profile;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.elf.Binaries;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.stack.Origin;
import java.util.List;
import org.junit.jupiter.api.Test;

class FadingProfileTest {
  private final AggregateBuilder builder = new AggregateBuilder("test", BinaryFinder.local());
  private final Metric metric = builder.metric("clock", Metric.COUNT);
  private final Binaries binaries = builder.profile().frames().binaries();

  /** So many threads that are never seen again, each with one sample at an address of its own. */
  private Profile strangers(int first, int count) {
    Profile profile = new Profile(new FrameTable(binaries));
    for (int id = first; id < first + count; id++) {
      int frame = profile.frames().intern(binaries.get(Binaries.UNKNOWN), id, Origin.SAMPLED);
      profile.add(
          builder.labels(metric, builder.task(id, id, "short", ""), 0),
          frame,
          profile.stacks().push(StackTree.EMPTY, frame),
          1,
          1000);
    }
    return profile;
  }

  @Test
  void rareStacksTogetherLoseAnEighth() {
    FrameTable frames = new FrameTable(binaries);
    FadingProfile fading = new FadingProfile(frames);
    assertThat(fading.step(strangers(0, 640), frames, List.of(metric)).weightOf(metric).period())
        .isEqualTo(640_000);
    assertThat(fading.step(strangers(0, 0), frames, List.of(metric)).weightOf(metric).period())
        .isEqualTo(560_000);
    fading.clear();
    assertThat(fading.step(strangers(0, 0), frames, List.of(metric)).rowCount()).isZero();
  }

  @Test
  void whatHasFadedTakesNoRoom() {
    FadingProfile fading = new FadingProfile(new FrameTable(binaries));
    for (int step = 0; step < 200; step++) {
      Profile profile =
          fading.step(strangers(100 * step, 100), new FrameTable(binaries), List.of(metric));
      assertThat(
              List.of(
                  profile.rowCount(),
                  profile.allLabels().size(),
                  profile.stacks().size(),
                  profile.frames().size()))
          .allMatch(size -> size <= 808);
    }
  }
}
