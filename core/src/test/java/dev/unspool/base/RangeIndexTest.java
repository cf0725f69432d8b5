package dev.unspool.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RangeIndexTest {
  @Test
  void sortsByAllBitsAndKeepsTheOrderOfEqualStarts() {
    Random random = new Random(1);
    for (int count : new int[] {2, 33, 1000, 20_000}) {
      long mask = random.nextLong() | Long.MIN_VALUE;
      long[] choices = random.longs(count / 2 + 1).map(bits -> bits & mask).toArray();
      long[] starts = random.ints(count, 0, choices.length).mapToLong(i -> choices[i]).toArray();
      RangeIndex.Builder builder = new RangeIndex.Builder(count);
      IntStream.range(0, count).forEach(i -> builder.add(starts[i], starts[i], i));
      RangeIndex index = builder.build();
      assertThat(IntStream.range(0, count).map(slot -> (int) index.value(slot)).boxed().toList())
          .isEqualTo(
              IntStream.range(0, count)
                  .boxed()
                  .sorted((a, b) -> Long.compareUnsigned(starts[a], starts[b]))
                  .toList());
    }
  }

  @Test
  void findsWhatAScanFindsInnermostFirstAcrossTheSignBit() {
    Random random = new Random(1);
    long base = Long.MAX_VALUE - 50;
    for (int count = 0; count < 60; count++) {
      int[] starts = random.ints(count, 0, 100).toArray();
      int[] sizes = random.ints(count, 0, 30).toArray();
      RangeIndex.Builder builder = new RangeIndex.Builder();
      for (int i = 0; i < count; i++) {
        builder.add(base + starts[i], base + starts[i] + sizes[i], i);
      }
      RangeIndex index = builder.build();
      for (int at : random.ints(20, -5, 135).toArray()) {
        List<Long> found = new ArrayList<>();
        for (int slot = index.find(base + at);
            slot >= 0;
            slot = index.findBefore(slot, base + at)) {
          found.add(index.value(slot));
        }
        List<Long> scanned =
            LongStream.range(0, count)
                .filter(i -> starts[(int) i] <= at && at < starts[(int) i] + sizes[(int) i])
                .boxed()
                .sorted(Comparator.comparingInt(i -> starts[i.intValue()]))
                .toList();
        assertThat(found).isEqualTo(scanned.reversed());
      }
    }
  }
}
