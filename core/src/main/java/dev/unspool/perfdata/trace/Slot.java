package dev.unspool.perfdata.trace;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;
import java.util.HexFormat;

/**
 * A field of a tracepoint, and where it lies in a sample's raw bytes.
 *
 * @param itemSize of an array's elements; else the field's own size
 */
record Slot(
    String name, Shape shape, int offset, int size, int itemSize, boolean isSigned, boolean isText)
    implements Term {
  enum Shape {
    NUMBER,
    POINTER,
    /** An array in place. One of size 0 runs to the end of the sample. */
    ARRAY,
    /** A word that holds an array's length and, below it, its offset in the sample. */
    DYNAMIC,
    /** The same, with an offset that counts from the end of that word. */
    RELATIVE
  }

  /** Reads {@code field:char comm[16]; offset:8; size:16; signed:0;}. */
  static Slot parse(String line, TracingData data) {
    String declaration = Tracepoint.after(":", line, ';');
    int offset = (int) Tokens.number(Tracepoint.after("offset:", line, ';'));
    int size = (int) Tokens.number(Tracepoint.after("size:", line, ';'));
    int bracket = declaration.endsWith("]") ? declaration.indexOf('[') : -1;
    String head = bracket < 0 ? declaration : declaration.substring(0, bracket).strip();
    int split = Math.max(head.lastIndexOf(' '), head.lastIndexOf('*')) + 1;
    String type = head.substring(0, split);
    Shape shape = shapeOf(type, bracket >= 0, size);
    boolean isNumber = shape == Shape.NUMBER || shape == Shape.POINTER;
    String count = bracket < 0 ? "" : Tracepoint.after("[", declaration, ']');
    int itemSize = isNumber ? size : itemSize(type, count, size, data.longSize());
    return new Slot(
        head.substring(split),
        shape,
        offset,
        size,
        itemSize,
        line.contains("signed:1"),
        !isNumber && type.contains("char") && !type.contains("unsigned"));
  }

  private static Shape shapeOf(String type, boolean hasBrackets, int size) {
    if (type.startsWith("__data_loc")) {
      return Shape.DYNAMIC;
    } else if (type.startsWith("__rel_loc")) {
      return Shape.RELATIVE;
    } else if (hasBrackets || !isWord(size)) {
      return Shape.ARRAY;
    }
    return type.contains("*") ? Shape.POINTER : Shape.NUMBER;
  }

  private static int itemSize(String type, String count, int size, int longSize) {
    int items = count.matches("[1-9]\\d{0,4}") ? Integer.parseInt(count) : 0;
    if (items > 0 && isWord(size / items)) {
      return size / items;
    }
    int named = TermParser.sizeOf(type.replace('[', ' '), longSize);
    return named == 0 ? 1 : named;
  }

  private static boolean isWord(int size) {
    return size == 1 || size == 2 || size == 4 || size == 8;
  }

  boolean isCommon() {
    return name.startsWith("common_");
  }

  private boolean isNumber() {
    return shape == Shape.NUMBER || shape == Shape.POINTER;
  }

  @Override
  public long number(ByteBuffer raw) {
    return isNumber() ? item(raw, 0) : 1; // an array's address is not null
  }

  @Override
  public boolean isUnsignedLong() {
    return size == 8 && !isSigned;
  }

  long item(ByteBuffer raw, long index) {
    return Term.narrow(bytes(raw).skip(index * itemSize).unsigned(itemSize), itemSize, isSigned);
  }

  @Override
  public Cursor bytes(ByteBuffer raw) {
    Cursor in = Cursor.at(raw, offset);
    if (shape != Shape.DYNAMIC && shape != Shape.RELATIVE) {
      return size == 0 ? in : in.take(size);
    }
    long place = in.u32();
    return in.seek((place & 0xffff) + (shape == Shape.RELATIVE ? in.position() : 0))
        .take(place >>> 16);
  }

  @Override
  public boolean text(ByteBuffer raw, StringBuilder out) {
    if (isNumber()) {
      return false;
    }
    Cursor in = bytes(raw);
    for (int next; in.hasRemaining() && (next = in.u8()) != 0; ) {
      out.append((char) next);
    }
    return true;
  }

  boolean fits(ByteBuffer raw) {
    try {
      var _ = bytes(raw);
      return true;
    } catch (Malformed outside) {
      return false;
    }
  }

  /** Appends its value by its type alone. */
  void plain(ByteBuffer raw, StringBuilder out) {
    if (isText) {
      var _ = text(raw, out);
    } else if (shape == Shape.POINTER) {
      out.append("0x").append(Long.toHexString(number(raw)));
    } else if (shape == Shape.NUMBER) {
      out.append(isSigned ? Long.toString(number(raw)) : Long.toUnsignedString(number(raw)));
    } else {
      Cursor in = bytes(raw);
      HexFormat.ofDelimiter(", ").formatHex(out.append("ARRAY["), in.copy(in.remaining()));
      out.append(']');
    }
  }
}
