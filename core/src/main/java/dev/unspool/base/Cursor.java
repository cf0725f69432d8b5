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
  // It is rotated so that a byte's place in it is its position, modulo 8.
  private long word;
  private int wordEnd;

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
    wordEnd = 0;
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
    return (byte) u8();
  }

  public int u8() {
    int at = step();
    return (int) (word >>> (8 * at)) & 0xff;
  }

  /** Apart from {@link #u8}, so that each is small enough for the first compiler to inline. */
  private int step() {
    if (position >= wordEnd) {
      loadWord();
    }
    return position++;
  }

  private void loadWord() {
    if (position >= limit) {
      throw overrun(1);
    }
    long read = 0;
    if (position <= bytes.limit() - Long.BYTES) {
      read = bytes.getLong(position);
      read = bytes.order() == ByteOrder.LITTLE_ENDIAN ? read : Long.reverseBytes(read);
    } else {
      for (int last = limit - 1; last >= position; last--) {
        read = read << 8 | (bytes.get(last) & 0xff);
      }
    }
    word = Long.rotateLeft(read, 8 * position);
    wordEnd = position + Math.min(Long.BYTES, remaining());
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
    int first = u8();
    return first < 0x80 ? first : longUleb(first & 0x7f);
  }

  private long longUleb(long lowBits) {
    long value = lowBits;
    for (int shift = 7; ; shift += 7) {
      int next = u8();
      value |= shift < 64 ? (next & 0x7fL) << shift : 0;
      if (next < 0x80) {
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
    return Text.decode(bytes, start, skipString().position - 1);
  }

  public Cursor skipString() {
    return skip(Text.endOf(bytes, position, limit) - position).skip(1);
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
