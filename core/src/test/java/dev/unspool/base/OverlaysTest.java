package dev.unspool.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class OverlaysTest {
  @Test
  void agreesWithASearchFromTheLastRangeBack() {
    Random random = new Random(1);
    for (int size = 0; size < 40; size++) {
      long base = size % 2 == 0 ? 0 : Long.MAX_VALUE - 30; // where a signed order would break
      long[] starts = random.longs(size, 1, 50).map(start -> base + start).toArray();
      long[] ends = Arrays.stream(starts).map(start -> start + random.nextInt(15)).toArray();
      Overlays overlays = new Overlays(starts, ends);
      for (long address = base; address != base + 70; address++) {
        int top = Overlays.NONE;
        for (int count = 0; count <= size; count++) {
          assertThat(overlays.top(address, count)).isEqualTo(top);
          boolean holds =
              count < size
                  && Long.compareUnsigned(address - starts[count], ends[count] - starts[count]) < 0;
          top = holds ? count : top;
        }
      }
    }
  }
}
