package dev.unspool.perfdata;

import java.nio.ByteBuffer;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/** Memory that records lie in. When its last holder lets go, it returns to its pool. */
public final class Chunk {
  private final ByteBuffer bytes;
  private final @Nullable Queue<Chunk> pool;
  private int holders;

  /** {@code pool} is null for a window of a mapped file, which costs no memory of ours. */
  public Chunk(ByteBuffer bytes, @Nullable Queue<Chunk> pool) {
    this.bytes = bytes;
    this.pool = pool;
  }

  public ByteBuffer bytes() {
    return bytes;
  }

  boolean isPooled() {
    return pool != null;
  }

  boolean isHeld() {
    return holders > 0;
  }

  public Chunk retain() {
    holders++;
    return this;
  }

  public void release() {
    if (--holders == 0 && pool != null) {
      pool.add(this);
    }
  }
}
