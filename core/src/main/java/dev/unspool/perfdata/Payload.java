package dev.unspool.perfdata;

import dev.unspool.base.Text;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/** Bytes in the making: the counterpart of a cursor. */
public final class Payload {
  private static final int STRING_ALIGNMENT = 64;

  private ByteBuffer bytes;

  /** In this machine's byte order. */
  public Payload() {
    this(ByteOrder.nativeOrder());
  }

  public Payload(ByteOrder order) {
    bytes = ByteBuffer.allocate(256).order(order);
  }

  ByteOrder order() {
    return bytes.order();
  }

  public Payload u8(int value) {
    room(1).put((byte) value);
    return this;
  }

  public Payload u16(int value) {
    room(2).putShort((short) value);
    return this;
  }

  public Payload u32(int value) {
    room(4).putInt(value);
    return this;
  }

  public Payload u64(long value) {
    room(8).putLong(value);
    return this;
  }

  public Payload words(long[] values) {
    for (long value : values) {
      u64(value);
    }
    return this;
  }

  public Payload bytes(byte[] values) {
    room(values.length).put(values);
    return this;
  }

  /** The text and at least one NUL, in a multiple of {@code alignment} bytes. */
  public Payload padded(String text, int alignment) {
    return bytes(pad(text, alignment));
  }

  /** What {@link Header#string} reads. */
  public Payload string(String text) {
    byte[] padded = pad(text, STRING_ALIGNMENT);
    return u32(padded.length).bytes(padded);
  }

  public Payload strings(List<String> texts) {
    u32(texts.size());
    for (String text : texts) {
      string(text);
    }
    return this;
  }

  /** A record with this body, padded to whole words. */
  public Payload record(int type, int misc, Payload body) {
    int size = (body.size() + 7) & ~7;
    u32(type).u16(misc).u16(RawRecord.HEADER_SIZE + size);
    return bytes(Arrays.copyOf(body.bytes.array(), size));
  }

  public int size() {
    return bytes.position();
  }

  public byte[] toBytes() {
    return Arrays.copyOf(bytes.array(), size());
  }

  private static byte[] pad(String text, int alignment) {
    byte[] encoded = Text.encode(text);
    return Arrays.copyOf(encoded, (encoded.length / alignment + 1) * alignment);
  }

  private ByteBuffer room(int size) {
    if (bytes.remaining() < size) {
      bytes = ByteBuffer.allocate(2 * size() + size).order(bytes.order()).put(bytes.flip());
    }
    return bytes;
  }
}
