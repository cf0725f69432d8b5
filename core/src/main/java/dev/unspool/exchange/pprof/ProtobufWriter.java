package dev.unspool.exchange.pprof;

import com.carrotsearch.hppc.LongArrayList;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Arrays;

/** A protocol buffer that is being written. Once it has been put somewhere it is empty again. */
final class ProtobufWriter {
  private static final int MAX_VARINT = 10;

  private byte[] bytes = new byte[256];
  private int size;

  /** 0 is what a field that is left out stands for. */
  ProtobufWriter number(int field, long value) {
    if (value != 0) {
      varint(field << 3 | ProtobufReader.NUMBER);
      varint(value);
    }
    return this;
  }

  ProtobufWriter numbers(int field, LongArrayList values) {
    int length = 0;
    for (int i = 0; i < values.size(); i++) {
      length += (Long.SIZE - Long.numberOfLeadingZeros(values.get(i) | 1) + 6) / 7;
    }
    start(field, length);
    for (int i = 0; i < values.size(); i++) {
      varint(values.get(i));
    }
    return this;
  }

  ProtobufWriter bytes(int field, byte[] content) {
    return bytes(field, content, content.length);
  }

  ProtobufWriter message(int field, ProtobufWriter inner) {
    bytes(field, inner.bytes, inner.size);
    inner.size = 0;
    return this;
  }

  int size() {
    return size;
  }

  void moveTo(OutputStream out) throws IOException {
    out.write(bytes, 0, size);
    size = 0;
  }

  private ProtobufWriter bytes(int field, byte[] content, int length) {
    start(field, length);
    System.arraycopy(content, 0, bytes, size, length);
    size += length;
    return this;
  }

  private void start(int field, int length) {
    varint(field << 3 | ProtobufReader.BYTES);
    varint(length);
    reserve(length);
  }

  private void varint(long value) {
    reserve(MAX_VARINT);
    long rest = value;
    for (; (rest & ~0x7f) != 0; rest >>>= 7) {
      bytes[size++] = (byte) (rest | 0x80);
    }
    bytes[size++] = (byte) rest;
  }

  private void reserve(int count) {
    if (count > bytes.length - size) {
      bytes = Arrays.copyOf(bytes, 2 * (size + count));
    }
  }
}
