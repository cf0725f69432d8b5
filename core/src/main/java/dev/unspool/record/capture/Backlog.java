package dev.unspool.record.capture;

import dev.unspool.perfdata.Chunk;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The records that have left the kernel and wait for the pipeline. One thread adds, one takes. */
final class Backlog implements RecordSource {
  static final int CHUNK_SIZE = 1 << 20;

  /** In the place of a record's header: the next record is in the next chunk. */
  private static final long END_OF_CHUNK = 0;

  /** In the same place: the next record has an array of its own, and may be of any size. */
  private static final long IN_ARRAY = -1;

  private final LinkedBlockingDeque<Chunk> free = new LinkedBlockingDeque<>();
  private final Queue<byte[]> arrays = new ConcurrentLinkedQueue<>();
  private final AtomicLong arrayBytes = new AtomicLong();

  // The adding thread's.
  private ByteBuffer filling;
  private int chunks;
  private long added;

  // Guarded by this object's lock.
  private final ArrayDeque<Chunk> begun = new ArrayDeque<>();
  private long published;
  private boolean ended;

  // The taking thread's.
  private final RawRecord.Pool records = new RawRecord.Pool();
  private Chunk reading;
  private int readAt;
  private long taken;
  private long available;

  Backlog() {
    reading = newChunk().retain();
    filling = reading.bytes();
  }

  /** The memory that holds records which the pipeline has not finished with. */
  long bytesHeld() {
    return (long) (chunks - free.size()) * CHUNK_SIZE + arrayBytes.get();
  }

  void add(byte[] record) {
    arrays.add(record);
    arrayBytes.addAndGet(record.length);
    add(Long.BYTES).putLong(IN_ARRAY);
  }

  /** The buffer at whose position the caller now puts one record of at most this size. */
  ByteBuffer add(int size) {
    if (filling.remaining() < size + Long.BYTES) {
      filling.putLong(END_OF_CHUNK);
      Chunk next = free.pollLast(); // the one that is most likely still in the cache
      next = next == null ? newChunk() : next;
      filling = next.bytes().clear();
      synchronized (this) {
        begun.add(next);
      }
    }
    added++;
    return filling;
  }

  private Chunk newChunk() {
    chunks++;
    return new Chunk(ByteBuffer.allocateDirect(CHUNK_SIZE).order(ByteOrder.nativeOrder()), free);
  }

  /** Lets the other thread see what has been added. */
  synchronized void publish() {
    published = added;
    notifyAll();
  }

  /** Nothing more will be published. */
  synchronized void end() {
    ended = true;
    notifyAll();
  }

  @Override
  public @Nullable RawRecord next() {
    if (taken == available && !awaitMore()) {
      return null;
    }
    if (reading.bytes().getLong(readAt) == END_OF_CHUNK) {
      reading.release();
      synchronized (this) {
        reading = begun.remove().retain();
      }
      readAt = 0;
    }
    if (reading.bytes().getLong(readAt) == IN_ARRAY) {
      readAt += Long.BYTES;
      arrayBytes.addAndGet(-arrays.element().length);
      return records.take(arrays.remove(), ++taken);
    }
    int size = RawRecord.sizeAt(reading.bytes(), readAt);
    RawRecord record = records.take(reading, readAt, size, ++taken);
    readAt += size;
    return record;
  }

  private synchronized boolean awaitMore() {
    while (published == taken && !ended) {
      try {
        wait();
      } catch (InterruptedException problem) {
        throw new IllegalStateException(problem);
      }
    }
    available = published;
    return available > taken;
  }
}
