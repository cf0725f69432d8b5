package dev.unspool.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScratchTest {
  @ParameterizedTest
  @ValueSource(longs = {4, 300 << 20, (1L << 31) + 1})
  void whatIsAppendedCanBeReadAtOnce(long size) throws IOException {
    Scratch scratch = Scratch.of(size, FileTree.LOCAL);
    scratch.append(new byte[] {1, 2, 9}, 2);
    scratch.append(new byte[] {3, 4}, 2);
    assertThat(scratch.filled()).isEqualTo(4);
    assertThat(scratch.content().size()).isEqualTo(size);
    assertThat(scratch.content().window(0, 4, ByteOrder.BIG_ENDIAN).getInt()).isEqualTo(0x01020304);
  }
}
