package dev.unspool.view.stacks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.elf.Binaries;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.process.Task;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackHealth;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import org.junit.jupiter.api.Test;

class StackWarningTest {
  /**
   * For a hundred whole stacks and a hundred cut ones, which have so many thousandths of the
   * weight.
   */
  private static String warning(long cutWeight) {
    AggregateBuilder builder = new AggregateBuilder("test", BinaryFinder.local());
    Metric metric = builder.metric("clock", Metric.NANOSECONDS);
    Task task = builder.task(1, 1, "app", "");
    Profile profile = builder.profile();
    FrameTable frames = profile.frames();
    int frame = frames.intern(frames.binaries().get(Binaries.UNKNOWN), 1, Origin.SAMPLED);
    int stack = profile.stacks().push(StackTree.EMPTY, frame);
    profile.add(
        new Profile.Labels(metric, task, 0, End.ROOT, true), frame, stack, 100, 1000 - cutWeight);
    profile.add(
        new Profile.Labels(metric, task, 0, End.FRAMES_MISSING, true),
        frame,
        stack,
        100,
        cutWeight);
    StackHealth health =
        new StackHealth(
            profile, new StackHealth.Chains(0, 0, 0), new StackHealth.Dumps(false, 0, false));
    return StackWarning.of(health, Names.plain(frames, BinaryFinder.local()));
  }

  @Test
  void cutStacksCountByTheirWeightToo() {
    assertThat(warning(500)).startsWith("50.0% of the stacks lack frames");
    assertThat(warning(100))
        .startsWith("50.0% of the stacks, with 10.0% of the weight, lack frames");
    assertThat(warning(10)).isNull();
  }
}
