package dev.unspool.spark;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TaskInputsTest {
  private static final long MB = 1 << 20;

  @Test
  void givesEachInputToOneOfAsManyTasksAsWereAskedFor() {
    Random random = new Random(1);
    for (int round = 0; round < 500; round++) {
      List<HadoopInput> sources =
          sources(random.longs(random.nextInt(40), 0, 36).map(bits -> 1L << bits));
      int tasks = 1 + random.nextInt(50);
      List<TaskInputs> shares = TaskInputs.of(sources, tasks, 8);
      assertThat(shares).hasSize(Math.min(tasks, sources.size()));
      assertThat(shares.stream().flatMap(share -> share.sources().stream())).isEqualTo(sources);
    }
  }

  @Test
  void sharesOutBytesRatherThanFiles() {
    assertThat(TaskInputs.of(sources(LongStream.of(300 * MB, 100 * MB, 100 * MB, 100 * MB)), 2, 8))
        .extracting(share -> share.sources().size())
        .containsExactly(1, 3);
  }

  @Test
  void keepsAllCoresBusyAndTasksShort() {
    assertThat(TaskInputs.of(sources(LongStream.generate(() -> 9).limit(99)), TaskInputs.ANY, 8))
        .hasSize(8);
    assertThat(
            TaskInputs.of(
                sources(LongStream.generate(() -> 127 * MB).limit(80)), TaskInputs.ANY, 8))
        .hasSize(20);
  }

  private static List<HadoopInput> sources(LongStream sizes) {
    return sizes.mapToObj(size -> new HadoopInput("/" + size, size)).toList();
  }
}
