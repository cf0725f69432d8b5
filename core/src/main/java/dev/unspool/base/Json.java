package dev.unspool.base;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/**
 * Writes one JSON value as it goes, as in {@code json.object().member("a", 1).end().finish()}.
 *
 * <p>The text is ASCII without {@code <}, {@code >} or {@code &}, so it is valid whatever bytes a
 * name has, harmless on a terminal, and safe inside an HTML script element. A failed write throws
 * {@link UncheckedIOException}. Jackson's generator would do, but it slows each start, even from
 * the cache.
 */
public final class Json {
  private static final String HEX = "0123456789abcdef";

  private final OutputStream sink;
  private final int linedDepth;
  private final byte[] buffer = new byte[1 << 15];
  private final StringBuilder closers = new StringBuilder();
  private int size;
  private boolean isFirst = true;
  private boolean followsName;

  /** Without any white space. */
  public Json(OutputStream sink) {
    this(sink, 0);
  }

  /** The members of the outer {@code linedDepth} levels get a line each, and a line ends it all. */
  public Json(OutputStream sink, int linedDepth) {
    this.sink = sink;
    this.linedDepth = linedDepth;
  }

  public Json object() {
    return open('{', '}');
  }

  public Json object(String name) {
    return name(name).object();
  }

  public Json array() {
    return open('[', ']');
  }

  public Json array(String name) {
    return name(name).array();
  }

  /** Ends the innermost object or array. */
  public Json end() {
    int depth = closers.length();
    if (!isFirst && depth <= linedDepth) {
      newLine(depth - 1);
    }
    put(closers.charAt(depth - 1));
    closers.setLength(depth - 1);
    isFirst = false;
    return this;
  }

  /** Begins a member, whose value must follow. */
  public Json name(String name) {
    value(name).put(':');
    if (linedDepth > 0) {
      put(' ');
    }
    followsName = true;
    return this;
  }

  public Json member(String name, @Nullable String value) {
    return name(name).value(value);
  }

  public Json member(String name, long value) {
    return name(name).value(value);
  }

  public Json member(String name, double value) {
    return name(name).value(value);
  }

  public Json member(String name, boolean value) {
    return name(name).value(value);
  }

  /** A stray byte stays the lone surrogate that {@link Text} made of it. */
  public Json value(@Nullable String text) {
    if (text == null) {
      return nothing();
    }
    separate();
    put('"');
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      if (unit < ' ' || unit > '~' || unit == '<' || unit == '>' || unit == '&') {
        put('\\');
        put('u');
        for (int shift = 12; shift >= 0; shift -= 4) {
          put(HEX.charAt((unit >> shift) & 0xf));
        }
      } else {
        if (unit == '"' || unit == '\\') {
          put('\\');
        }
        put(unit);
      }
    }
    put('"');
    return this;
  }

  public Json value(long number) {
    if (number < 0 || number > Integer.MAX_VALUE) {
      return literal(Long.toString(number));
    }
    separate();
    digits((int) number);
    return this;
  }

  /** JSON has no infinity and no NaN: they become null. */
  public Json value(double number) {
    return Double.isFinite(number) ? literal(Double.toString(number)) : nothing();
  }

  public Json value(boolean truth) {
    return literal(truth ? "true" : "false");
  }

  /** The value null. */
  public Json nothing() {
    return literal("null");
  }

  /** An array of numbers. */
  public Json values(int[] numbers) {
    array();
    for (int number : numbers) {
      value(number);
    }
    return end();
  }

  public Json values(long[] numbers) {
    array();
    for (long number : numbers) {
      value(number);
    }
    return end();
  }

  /** Passes on what is left. The stream stays open. */
  public void finish() {
    if (!closers.isEmpty()) {
      throw new IllegalStateException("not ended: " + closers);
    } else if (linedDepth > 0) {
      put('\n');
    }
    drain();
  }

  private Json open(char opener, char closer) {
    separate();
    put(opener);
    closers.append(closer);
    isFirst = true;
    return this;
  }

  private Json literal(String ascii) {
    separate();
    for (int i = 0; i < ascii.length(); i++) {
      put(ascii.charAt(i));
    }
    return this;
  }

  private void digits(int number) {
    if (number >= 10) {
      digits(number / 10);
    }
    put((char) ('0' + number % 10));
  }

  private void separate() {
    int depth = closers.length();
    if (!followsName && depth > 0) {
      if (!isFirst) {
        put(',');
      }
      if (depth <= linedDepth) {
        newLine(depth);
      } else if (linedDepth > 0 && !isFirst) {
        put(' ');
      }
    }
    isFirst = false;
    followsName = false;
  }

  private void newLine(int depth) {
    put('\n');
    for (int i = 0; i < 2 * depth; i++) {
      put(' ');
    }
  }

  private void put(char ascii) {
    if (size == buffer.length) {
      drain();
    }
    buffer[size++] = (byte) ascii;
  }

  private void drain() {
    try {
      sink.write(buffer, 0, size);
      size = 0;
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
  }
}
