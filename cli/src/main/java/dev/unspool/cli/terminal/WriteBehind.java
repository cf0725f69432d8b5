package dev.unspool.cli.terminal;

import dev.unspool.base.BackgroundExecutor;
import dev.unspool.base.Blocking;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/**
 * Leaves the writing of a long output to another thread: it takes the kernel as long as the
 * formatting takes us. A failure is thrown by a later call.
 */
final class WriteBehind extends OutputStream {
  private static final int BLOCK = 1 << 18;
  private static final int BLOCKS = 4;

  private final WritableByteChannel channel;
  private final @Nullable ByteBuffer[] blocks = new ByteBuffer[BLOCKS];
  private final Semaphore spare = new Semaphore(BLOCKS - 1);
  private @Nullable ExecutorService writer;
  private int filling;
  private volatile @Nullable IOException failure;

  WriteBehind(WritableByteChannel channel) {
    this.channel = channel;
  }

  @Override
  public void write(int unit) throws IOException {
    write(new byte[] {(byte) unit});
  }

  @Override
  public synchronized void write(byte[] bytes, int offset, int length) throws IOException {
    for (int done = 0; done < length; ) {
      ByteBuffer block = block();
      int count = Math.min(length - done, block.remaining());
      block.put(bytes, offset + done, count);
      done += count;
      if (!block.hasRemaining()) {
        handOver(block);
      }
    }
  }

  /** Returns when all has been written. */
  @Override
  public synchronized void flush() throws IOException {
    spare.acquireUninterruptibly(BLOCKS - 1);
    spare.release(BLOCKS - 1);
    empty(block());
    check();
  }

  private ByteBuffer block() {
    ByteBuffer block = blocks[filling];
    if (block == null) {
      block = ByteBuffer.allocateDirect(BLOCK);
      blocks[filling] = block;
    }
    return block;
  }

  private void handOver(ByteBuffer block) throws IOException {
    if (writer == null) {
      writer = BackgroundExecutor.queue(Thread.ofPlatform().name("write"));
    }
    writer.execute(
        () -> {
          try {
            empty(block);
          } finally {
            spare.release();
          }
        });
    spare.acquireUninterruptibly();
    filling = (filling + 1) % BLOCKS;
    check();
  }

  private void empty(ByteBuffer block) {
    try {
      if (failure == null) {
        Blocking.writeAll(channel, block.flip());
      }
    } catch (IOException problem) {
      failure = problem;
    }
    block.clear();
  }

  private void check() throws IOException {
    IOException problem = failure;
    if (problem != null) {
      throw problem;
    }
  }
}
