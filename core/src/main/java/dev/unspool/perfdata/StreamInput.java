package dev.unspool.perfdata;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;

/** Bytes from a pipe or a decompressor, in recycled chunks, so that memory does not grow. */
final class StreamInput extends ByteInput {
  private static final int CHUNK_SIZE = 1 << 20;

  interface Producer {
    /** Puts in at least one byte, or none if there are no more for now. */
    void fill(ByteBuffer space);
  }

  private final ArrayDeque<Chunk> pool = new ArrayDeque<>();
  private final Producer producer;
  private ByteBuffer space;

  StreamInput(Producer producer, long start, ByteOrder order) {
    super(new Chunk(ByteBuffer.allocateDirect(0).order(order), null), start);
    this.producer = producer;
    space = bytes().duplicate();
  }

  @Override
  boolean extend() {
    if (!space.hasRemaining()) {
      Chunk next = chunkFor(available());
      space = next.bytes().duplicate().put(0, bytes(), at, available()).position(available());
      moveTo(next, available());
    }
    producer.fill(space);
    int before = end;
    end = space.position();
    return end > before;
  }

  private Chunk chunkFor(int unread) {
    if (unread > CHUNK_SIZE / 2) {
      return new Chunk(ByteBuffer.allocateDirect(2 * unread).order(bytes().order()), null);
    }
    Chunk free = pool.pollLast();
    return free != null
        ? free
        : new Chunk(ByteBuffer.allocateDirect(CHUNK_SIZE).order(bytes().order()), pool);
  }
}
