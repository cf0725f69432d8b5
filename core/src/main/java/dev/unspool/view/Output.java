package dev.unspool.view;

import dev.unspool.base.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Arrays;

/**
 * Text on its way out, formatted without allocation. A width pads on the left, or if it is negative
 * on the right, as in printf. A failed write throws {@link UncheckedIOException}.
 */
public final class Output {
  private static final int CAPACITY = 1 << 16;

  private final OutputStream sink;
  private final boolean isTerminal;
  private byte[] buffer = new byte[CAPACITY];
  private int size;

  public Output(OutputStream sink, boolean isTerminal) {
    this.sink = sink;
    this.isTerminal = isTerminal;
  }

  public boolean isTerminal() {
    return isTerminal;
  }

  /** A name from a recording as it may be shown: exact in a pipe, harmless on a terminal. */
  public String shown(String name) {
    return isTerminal ? Text.printable(name) : name;
  }

  public Output name(String name) {
    return text(shown(name));
  }

  public Output text(String text) {
    return bytes(Text.encode(text));
  }

  public Output text(String text, int width) {
    byte[] bytes = Text.encode(text);
    return spaces(width - bytes.length).bytes(bytes).spaces(-width - bytes.length);
  }

  public Output line(String text) {
    return text(text).put('\n');
  }

  public Output bytes(byte[] bytes) {
    reserve(bytes.length);
    System.arraycopy(bytes, 0, buffer, size, bytes.length);
    size += bytes.length;
    return this;
  }

  /** One ASCII character. */
  public Output put(char ascii) {
    reserve(1);
    buffer[size++] = (byte) ascii;
    return this;
  }

  /** None if {@code count} is not positive. */
  public Output spaces(int count) {
    return repeat(' ', count);
  }

  public Output repeat(char ascii, int count) {
    reserve(count);
    for (int i = 0; i < count; i++) {
      buffer[size++] = (byte) ascii;
    }
    return this;
  }

  public Output decimal(long value, int width) {
    return value < 0 ? text(Long.toString(value), width) : number(value, width, ' ');
  }

  public Output unsigned(long value, int width) {
    return value < 0 ? text(Long.toUnsignedString(value), width) : number(value, width, ' ');
  }

  public Output zeroPadded(long value, int width) {
    return value < 0 ? decimal(value, width) : number(value, width, '0');
  }

  public Output hex(long value, int width) {
    int digits = Math.max(1, (67 - Long.numberOfLeadingZeros(value)) / 4);
    spaces(width - digits).reserve(digits);
    for (int shift = 4 * (digits - 1); shift >= 0; shift -= 4) {
      int digit = (int) (value >>> shift) & 0xf;
      buffer[size++] = (byte) (digit < 10 ? '0' + digit : 'a' + digit - 10);
    }
    return this;
  }

  private Output number(long value, int width, char padding) {
    int digits = 1;
    for (long bound = 10; digits < 19 && value >= bound; bound *= 10) {
      digits++;
    }
    repeat(padding, width - digits).reserve(digits);
    long rest = value;
    for (int at = size + digits - 1; at >= size; at--) {
      // The JVM's first compiler would call into the runtime for each division of a long.
      long tenth = rest <= Integer.MAX_VALUE ? (rest * 0xcccccccdL) >>> 35 : rest / 10;
      buffer[at] = (byte) ('0' + rest - 10 * tenth);
      rest = tenth;
    }
    size += digits;
    return spaces(-width - digits);
  }

  /** For a writer that knows nothing of this class. */
  public OutputStream stream() {
    return new OutputStream() {
      @Override
      public void write(int unit) {
        put((char) unit).spill();
      }

      @Override
      public void write(byte[] bytes, int offset, int length) {
        reserve(length);
        System.arraycopy(bytes, offset, buffer, size, length);
        size += length;
        spill();
      }
    };
  }

  /** Where the next byte will go. It holds until {@link #spill} or {@link #flush}. */
  public int mark() {
    return size;
  }

  /** A copy of what was written since a mark, to be written again as it is. */
  public byte[] since(int mark) {
    return Arrays.copyOfRange(buffer, mark, size);
  }

  /** Passes the text on if enough has gathered. A long output calls this now and then. */
  public void spill() {
    if (size >= CAPACITY) {
      pass(false);
    }
  }

  public void flush() {
    pass(true);
  }

  private void pass(boolean flushes) {
    try {
      int length = size;
      size = 0;
      sink.write(buffer, 0, length);
      if (flushes) {
        sink.flush();
      }
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
  }

  private void reserve(int count) {
    if (count > buffer.length - size) {
      buffer = Arrays.copyOf(buffer, 2 * (size + count));
    }
  }
}
