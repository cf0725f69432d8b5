package dev.unspool.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CursorTest {
  @Test
  void bytesAreThoseOfTheBufferWhereverItSeeks() {
    Random random = new Random(1);
    for (int size = 1; size < 40; size++) {
      byte[] content = new byte[size];
      random.nextBytes(content);
      ByteOrder order = size % 2 == 0 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN;
      Cursor in = new Cursor(ByteBuffer.wrap(content).order(order));
      for (int step = 0; step < 200; step++) {
        if (!in.hasRemaining() || random.nextInt(4) == 0) {
          in.seek(random.nextInt(size));
        }
        int expected = content[in.position()];
        assertThat(in.s8()).isEqualTo(expected);
      }
    }
  }

  @Test
  void aStringEndsAtItsFirstNulOrWithItsField() {
    for (int length = 0; length < 20; length++) {
      String text = "é".repeat(length / 2) + "x".repeat(length % 2);
      ByteBuffer bytes = ByteBuffer.wrap(Text.encode(text + "\0and much more"));
      assertThat(new Cursor(bytes).string()).isEqualTo(text);
      assertThat(new Cursor(bytes).padded(bytes.limit())).isEqualTo(text);
      assertThat(new Cursor(bytes).padded(length)).isEqualTo(text);
    }
  }
}
