package dev.unspool.fuzz;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.base.Failure;
import dev.unspool.record.event.MadeMachine;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What {@code checks/fuzz} has found, each cut down to its cause. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FindingsTest {
  @TempDir Path dir;

  @Test
  void aPatternOfManyStarsIsMatchedInTime() {
    MadeMachine machine = new MadeMachine(dir);
    assertThatThrownBy(() -> machine.plan("plain", "sched:" + "*".repeat(200) + "x"))
        .isInstanceOf(Failure.class);
  }
}
