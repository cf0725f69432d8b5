package dev.unspool.process;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.finder.BinaryFinder;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AddressSpaceTest {
  private static final int SIZE = 4000;

  @ParameterizedTest
  @ValueSource(longs = {0, Long.MAX_VALUE - SIZE / 2, -SIZE - 1})
  void eachAddressShowsWhatWasLastMappedThere(long base) {
    Binaries binaries = new Binaries(BinaryFinder.local());
    Random random = new Random(base);
    for (int round = 0; round < 10; round++) {
      AddressSpace space = AddressSpace.EMPTY;
      Mapping[] model = new Mapping[SIZE];
      for (int i = 0; i < 3000; i++) {
        int start = random.nextInt(SIZE);
        int end = Math.min(SIZE, start + random.nextInt(i % 500 == 499 ? SIZE / 2 : 4));
        Binary binary = binaries.intern(Binary.Kind.FILE, "/" + i, null, 0, 1);
        Mapping added = new Mapping(base + start, base + end, random.nextInt(99), binary, true);
        space = space.with(added);
        Arrays.fill(model, start, end, added);
      }
      for (int i = 0; i < SIZE; i++) {
        assertThat(describe(space.at(base + i), base + i)).isEqualTo(describe(model[i], base + i));
      }
    }
  }

  private static String describe(Mapping mapping, long address) {
    return mapping == null ? "nothing" : mapping.binary().name() + "+" + mapping.relative(address);
  }
}
