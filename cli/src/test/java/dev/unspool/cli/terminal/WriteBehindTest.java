package dev.unspool.cli.terminal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WriteBehindTest {
  @Test
  void aFlushLeavesAllBytesWrittenInOrder() throws IOException {
    Random random = new Random(1);
    byte[] text = new byte[8 << 20];
    random.nextBytes(text);
    ByteArrayOutputStream written = new ByteArrayOutputStream();
    WriteBehind out = new WriteBehind(Channels.newChannel(written));
    for (int done = 0; done < text.length; ) {
      int count = Math.min(text.length - done, random.nextInt(1 << random.nextInt(21)));
      out.write(text, done, count);
      done += count;
      if (random.nextInt(20) == 0) {
        out.flush();
        assertThat(written.size()).isEqualTo(done);
      }
    }
    out.flush();
    assertThat(written.toByteArray()).isEqualTo(text);
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 1 << 18, 4 << 20})
  void aFullDiskIsReported(int size) throws IOException {
    try (FileOutputStream full = new FileOutputStream("/dev/full")) {
      WriteBehind out = new WriteBehind(full.getChannel());
      assertThatThrownBy(
              () -> {
                out.write(new byte[size]);
                out.flush();
              })
          .isInstanceOf(IOException.class);
    }
  }
}
