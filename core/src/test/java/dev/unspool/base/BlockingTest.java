package dev.unspool.base;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Random;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;

class BlockingTest {
  @Test
  void aNonBlockingPipeCarriesEveryByte() throws Exception {
    byte[] sent = new byte[1 << 20];
    new Random(1).nextBytes(sent);
    Pipe pipe = Pipe.open();
    pipe.sink().configureBlocking(false);
    pipe.source().configureBlocking(false);
    FutureTask<ByteBuffer> reader = new FutureTask<>(() -> readAll(pipe));
    Thread.startVirtualThread(reader);
    try (Pipe.SinkChannel sink = pipe.sink()) {
      Blocking.stream(sink).write(sent);
    }
    assertThat(reader.get()).isEqualTo(ByteBuffer.wrap(sent));
  }

  private static ByteBuffer readAll(Pipe pipe) throws IOException {
    ByteBuffer got = ByteBuffer.allocate(2 << 20);
    try (Pipe.SourceChannel source = pipe.source()) {
      for (int before = 0; Blocking.read(source, got); before = got.position()) {
        assertThat(got.position()).isGreaterThan(before);
      }
    }
    return got.flip();
  }
}
