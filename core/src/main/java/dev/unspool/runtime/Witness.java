package dev.unspool.runtime;

import java.nio.ByteBuffer;

/**
 * The words that were taken together with a sample's dump, and so are exactly as old: the kernel's
 * chain of frame pointers, or what a runtime has read while the thread was held. They are not
 * stored. It is used over again.
 */
public final class Witness {
  private ByteBuffer bytes = ByteBuffer.allocate(0);
  private int at;
  private int length;

  public void set(ByteBuffer record, int position, int words) {
    bytes = record;
    at = position;
    length = words;
  }

  public int length() {
    return length;
  }

  public long get(int index) {
    return bytes.getLong(at + Long.BYTES * index);
  }
}
