package dev.unspool.exchange.pprof;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;

/**
 * Reads the fields of a protocol buffer, one after the other. Google's runtime would cost more
 * start-up time than a small profile takes, and warn on stderr of its use of Unsafe.
 */
final class ProtobufReader {
  static final int NUMBER = 0;
  static final int BYTES = 2;

  private static final int FIXED64 = 1;
  private static final int FIXED32 = 5;

  private final Cursor in;
  private int field;
  private int type;
  private long number;
  private Cursor bytes;

  ProtobufReader(Cursor in) {
    this.in = in;
    bytes = in.take(0);
  }

  boolean next() {
    if (!in.hasRemaining()) {
      return false;
    }
    long tag = in.uleb();
    field = (int) Math.min(tag >>> 3, Integer.MAX_VALUE);
    type = (int) tag & 7;
    switch (type) {
      case NUMBER -> number = in.uleb();
      case BYTES -> bytes = in.take(in.uleb());
      case FIXED64 -> in.skip(Long.BYTES);
      case FIXED32 -> in.skip(Integer.BYTES);
      default -> throw unexpected();
    }
    return true;
  }

  int field() {
    return field;
  }

  boolean isNumber() {
    return type == NUMBER;
  }

  long number() {
    if (type != NUMBER) {
      throw unexpected();
    }
    return number;
  }

  Cursor bytes() {
    if (type != BYTES) {
      throw unexpected();
    }
    return bytes;
  }

  ProtobufReader message() {
    return new ProtobufReader(bytes());
  }

  /** A repeated number comes on its own or packed with others. */
  void addTo(LongArrayList numbers) {
    if (type == NUMBER) {
      numbers.add(number);
    } else {
      for (Cursor packed = bytes(); packed.hasRemaining(); ) {
        numbers.add(packed.uleb());
      }
    }
  }

  /** Reads the rest, and gives the numbers in the fields below {@code limit} by their field. */
  long[] numbers(int limit) {
    long[] numbers = new long[limit];
    while (next()) {
      if (field < limit && type == NUMBER) {
        numbers[field] = number;
      }
    }
    return numbers;
  }

  private Malformed unexpected() {
    return new Malformed(
        "field " + field + " before offset " + in.position() + " has wire type " + type);
  }
}
