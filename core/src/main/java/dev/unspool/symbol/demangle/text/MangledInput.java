package dev.unspool.symbol.demangle.text;

import dev.unspool.base.Malformed;
import dev.unspool.base.Text;

/** A position in the bytes of a mangled name. Bytes, because that is what its lengths count. */
public final class MangledInput {
  /** What {@link #peek} gives past the end. */
  public static final char END = 0;

  private final byte[] bytes;
  private int position;

  public MangledInput(String symbol, int position) {
    this.bytes = Text.encode(symbol);
    this.position = position;
  }

  public static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  public static boolean isLower(char c) {
    return c >= 'a' && c <= 'z';
  }

  public static boolean isUpper(char c) {
    return c >= 'A' && c <= 'Z';
  }

  public int position() {
    return position;
  }

  public void seek(int position) {
    this.position = position;
  }

  public boolean atEnd() {
    return position >= bytes.length;
  }

  public char peek() {
    return position < bytes.length ? (char) (bytes[position] & 0xff) : END;
  }

  public char peek(int ahead) {
    return position + ahead < bytes.length ? (char) (bytes[position + ahead] & 0xff) : END;
  }

  public char next() {
    if (position >= bytes.length) {
      throw malformed();
    }
    return (char) (bytes[position++] & 0xff);
  }

  /** Steps over this character if it comes next. */
  public boolean take(char c) {
    if (position < bytes.length && bytes[position] == c) {
      position++;
      return true;
    }
    return false;
  }

  public boolean take(char first, char second) {
    if (position + 1 < bytes.length && bytes[position] == first && bytes[position + 1] == second) {
      position += 2;
      return true;
    }
    return false;
  }

  public void expect(char c) {
    if (!take(c)) {
      throw malformed();
    }
  }

  public int decimal() {
    if (!isDigit(peek())) {
      throw malformed();
    }
    int value = 0;
    for (char c = peek(); isDigit(c); c = peek()) {
      if (value >= Integer.MAX_VALUE / 10) {
        throw malformed();
      }
      value = value * 10 + (c - '0');
      position++;
    }
    return value;
  }

  public String text(int length) {
    if (length > bytes.length - position) {
      throw malformed();
    }
    position += length;
    return Text.decode(bytes, position - length, length);
  }

  /** The text up to a terminator, which is consumed too. */
  public String until(char terminator) {
    int start = position;
    while (!take(terminator)) {
      next();
    }
    return Text.decode(bytes, start, position - 1 - start);
  }

  public String rest() {
    return text(bytes.length - position);
  }

  public Malformed malformed() {
    return new Malformed("a mangled name breaks its grammar at byte " + position);
  }
}
