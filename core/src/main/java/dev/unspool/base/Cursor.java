package dev.unspool.base;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Reads forward through borrowed bytes, in their byte order. Reading past the end throws {@link
 * Malformed}. The buffer's own position is never used, so threads can share the bytes.
 */
public final class Cursor {
  private final ByteBuffer bytes;
  private final int limit;
  private int position;

  // The first compiler makes a call of each access to a buffer, so bytes are fetched by the word.
  private long word;
  private int wordAt = -Long.BYTES;

  public Cursor(ByteBuffer bytes) {
    this(bytes, 0, bytes.limit());
  }

  /** Starts at {@code position}, which like {@code limit} may come from untrusted input. */
  public Cursor(ByteBuffer bytes, long position, long limit) {
    if (position < 0 || position > limit || limit > bytes.limit()) {
      throw new Malformed("bytes " + position + " to " + limit + " lie outside the data");
    }
    this.bytes = bytes;
    this.position = (int) position;
    this.limit = (int) limit;
  }

  public static Cursor at(ByteBuffer bytes, long position) {
    return new Cursor(bytes, position, bytes.limit());
  }

  public ByteBuffer bytes() {
    return bytes;
  }

  public int position() {
    return position;
  }

  public int limit() {
    return limit;
  }

  public int remaining() {
    return limit - position;
  }

  public boolean hasRemaining() {
    return position < limit;
  }

  public Cursor seek(long target) {
    if (target < 0 || target > limit) {
      throw new Malformed("offset " + target + " lies outside the data");
    }
    position = (int) target;
    return this;
  }

  public Cursor skip(long count) {
    advance(count);
    return this;
  }

  /** A cursor over the next {@code count} bytes, which this one passes. Positions carry over. */
  public Cursor take(long count) {
    int start = advance(count);
    return new Cursor(bytes, start, position);
  }

  /** The next {@code count} bytes as a buffer of their own, without a copy. */
  public ByteBuffer slice(long count) {
    return bytes.slice(advance(count), (int) count).order(bytes.order());
  }

  public byte[] copy(long count) {
    int start = advance(count);
    byte[] copy = new byte[(int) count];
    bytes.get(start, copy);
    return copy;
  }

  public int s8() {
    int at = advance(1);
    if ((at - wordAt) >>> 3 != 0) {
      loadWord(at);
    }
    return (byte) (word >>> (8 * (at - wordAt)));
  }

  private void loadWord(int at) {
    if (at <= bytes.limit() - Long.BYTES) {
      long read = bytes.getLong(at);
      word = bytes.order() == ByteOrder.LITTLE_ENDIAN ? read : Long.reverseBytes(read);
    } else {
      word = 0;
      for (int last = bytes.limit() - 1; last >= at; last--) {
        word = word << 8 | (bytes.get(last) & 0xff);
      }
    }
    wordAt = at;
  }

  public int u8() {
    return s8() & 0xff;
  }

  public int s16() {
    return bytes.getShort(advance(2));
  }

  public int u16() {
    return s16() & 0xffff;
  }

  public int s32() {
    return bytes.getInt(advance(4));
  }

  public long u32() {
    return Integer.toUnsignedLong(s32());
  }

  public long u64() {
    return bytes.getLong(advance(8));
  }

  /** An unsigned integer of 1, 2, 4 or 8 bytes. */
  public long unsigned(int size) {
    return switch (size) {
      case 1 -> u8();
      case 2 -> u16();
      case 4 -> u32();
      case 8 -> u64();
      default -> throw new Malformed("an integer of " + size + " bytes");
    };
  }

  public long uleb() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      int next = s8();
      value |= shift < 64 ? (next & 0x7fL) << shift : 0;
      if (next >= 0) {
        return value;
      }
    }
  }

  public long sleb() {
    int start = position;
    long value = uleb();
    int unused = 64 - 7 * (position - start);
    return unused > 0 ? value << unused >> unused : value;
  }

  /** NUL-terminated text; the cursor passes the NUL. */
  public String string() {
    int start = position;
    skipString();
    return Text.terminated(bytes, start, position);
  }

  public Cursor skipString() {
    while (s8() != 0) {}
    return this;
  }

  /** Text in a field of {@code size} bytes that is padded with NULs. */
  public String padded(long size) {
    int start = advance(size);
    return Text.terminated(bytes, start, position);
  }

  private int advance(long count) {
    if (count < 0 || count > limit - position) {
      throw overrun(count);
    }
    int start = position;
    position += (int) count;
    return start;
  }

  private Malformed overrun(long count) {
    return new Malformed(
        Long.toUnsignedString(count) + " bytes are wanted where " + remaining() + " are left");
  }
}
