package dev.unspool.record.capture;

import dev.unspool.perfdata.Chunk;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The records that have left the kernel and wait for the pipeline. One thread adds, one takes. They
 * share no lock, since the taking one may lose its CPU for long.
 */
final class Backlog implements RecordSource {
  static final int CHUNK_SIZE = 1 << 20;

  /** In the place of a record's header: the next record is in the next chunk. */
  private static final long END_OF_CHUNK = 0;

  /** In the same place: the next record has an array of its own, and may be of any size. */
  private static final long IN_ARRAY = -1;

  private final Queue<Chunk> begun = new ConcurrentLinkedQueue<>();
  private final Queue<Chunk> returned = new ConcurrentLinkedQueue<>();
  private final Queue<byte[]> arrays = new ConcurrentLinkedQueue<>();
  private final AtomicLong arrayBytes = new AtomicLong();
  private volatile long published;
  private volatile boolean ended;
  private volatile @Nullable Thread taker;

  // The adding thread's.
  private final ArrayDeque<Chunk> free = new ArrayDeque<>();
  private ByteBuffer filling;
  private int chunks;
  private long added;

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
    takeBack();
    return (long) (chunks - free.size()) * CHUNK_SIZE + arrayBytes.get();
  }

  private void takeBack() {
    for (Chunk chunk; (chunk = returned.poll()) != null; ) {
      free.add(chunk);
    }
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
      takeBack();
      // The last one is the most likely to be still in the cache.
      Chunk next = free.isEmpty() ? newChunk() : free.removeLast();
      filling = next.bytes().clear();
      begun.add(next);
    }
    added++;
    return filling;
  }

  private Chunk newChunk() {
    chunks++;
    return new Chunk(
        ByteBuffer.allocateDirect(CHUNK_SIZE).order(ByteOrder.nativeOrder()), returned);
  }

  /** Lets the other thread see what has been added. */
  void publish() {
    published = added;
    LockSupport.unpark(taker);
  }

  /** Nothing more will be published. */
  void end() {
    ended = true;
    LockSupport.unpark(taker);
  }

  @Override
  public @Nullable RawRecord next() {
    if (taken == available && !awaitMore()) {
      return null;
    }
    long header = reading.bytes().getLong(readAt);
    if (header == END_OF_CHUNK) {
      reading.release();
      reading = begun.remove().retain();
      readAt = 0;
      header = reading.bytes().getLong(readAt);
    }
    if (header == IN_ARRAY) {
      readAt += Long.BYTES;
      arrayBytes.addAndGet(-arrays.element().length);
      return records.take(arrays.remove(), ++taken);
    }
    int size = RawRecord.sizeAt(reading.bytes(), readAt);
    RawRecord record = records.take(reading, readAt, size, ++taken);
    readAt += size;
    return record;
  }

  private boolean awaitMore() {
    taker = Thread.currentThread();
    while (!ended && published == taken) {
      LockSupport.park();
      if (Thread.interrupted()) {
        throw new IllegalStateException("interrupted");
      }
    }
    available = published;
    return available > taken;
  }
}
