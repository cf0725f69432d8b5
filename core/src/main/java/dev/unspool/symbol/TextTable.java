package dev.unspool.symbol;

import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Scans the bytes of a file whose lines start with hexadecimal numbers and end with a name. */
final class TextTable {
  private static final int MAX_BYTES = 1 << 30;

  /** Files in /proc claim to be empty; a distribution's kallsyms is about this large. */
  private static final int UNKNOWN_SIZE_GUESS = 8 << 20;

  private final byte[] bytes;
  private final int limit;
  private int position;

  private TextTable(byte[] bytes, int limit) {
    this.bytes = bytes;
    this.limit = limit;
    position = byteAt(0) == (byte) 0xef ? 3 : 0; // past a byte-order mark
  }

  /** Anything but a readable, regular file gives an empty table: a FIFO would block for ever. */
  static TextTable read(TreePath place) {
    try {
      if (!place.isLocal()) {
        return readPlain(place);
      }
      Path path = Text.path(place.path());
      return Files.isRegularFile(path) && Files.size(path) < MAX_BYTES ? read(path) : empty();
    } catch (IOException | Malformed unreadable) {
      return empty();
    }
  }

  /** For a path from a recording, which must not lead to one of the kernel's files either. */
  static TextTable readPlain(TreePath place) {
    try {
      MappedFile file = place.open();
      return file.size() < MAX_BYTES
          ? of(file.window(0, file.size(), ByteOrder.BIG_ENDIAN))
          : empty();
    } catch (IOException | Malformed unreadable) {
      return empty();
    }
  }

  private static TextTable read(Path path) throws IOException {
    int size = (int) Files.size(path);
    byte[] bytes = new byte[size == 0 ? UNKNOWN_SIZE_GUESS : size + 1];
    try (InputStream in = Files.newInputStream(path)) {
      int filled = in.readNBytes(bytes, 0, bytes.length);
      while (filled == bytes.length && filled < MAX_BYTES / 2) {
        bytes = Arrays.copyOf(bytes, 2 * filled);
        filled += in.readNBytes(bytes, filled, bytes.length - filled);
      }
      return new TextTable(bytes, filled);
    }
  }

  static TextTable of(ByteBuffer content) {
    byte[] bytes = new byte[content.remaining()];
    content.get(content.position(), bytes);
    return new TextTable(bytes, bytes.length);
  }

  static TextTable empty() {
    return new TextTable(new byte[0], 0);
  }

  ByteBuffer content() {
    return ByteBuffer.wrap(bytes, 0, limit);
  }

  /** From an offset to the end of its line. */
  ByteBuffer line(int offset) {
    return content().slice(offset, endOf(offset, '\n') - offset);
  }

  boolean hasLine() {
    return position < limit;
  }

  void nextLine() {
    position = endOf(position, '\n') + 1;
  }

  int position() {
    return position;
  }

  /** The number here, with or without 0x, or 0 if there is none. Passes the blanks after it. */
  long hex() {
    skipBlanks();
    if (byteAt(position) == '0' && byteAt(position + 1) == 'x') {
      position += 2;
    }
    long value = 0;
    for (; position < limit; position++) {
      int next = bytes[position];
      int letter = next | 0x20;
      if (next >= '0' && next <= '9') {
        value = value << 4 | (next - '0');
      } else if (letter >= 'a' && letter <= 'f') {
        value = value << 4 | (letter - 'a' + 10);
      } else {
        break;
      }
    }
    int end = position;
    skipBlanks();
    return position > end ? value : 0;
  }

  private void skipBlanks() {
    while (isBlank(byteAt(position))) {
      position++;
    }
  }

  private static boolean isBlank(int unit) {
    return unit == ' ' || unit == '\t';
  }

  /** Moves to the next {@code stop}, or else to the end of the line. */
  void skipTo(char stop) {
    position = endOf(position, stop);
  }

  /** The byte at an offset; a carriage return and the file's end count as a line feed. */
  int byteAt(int offset) {
    return offset < limit && bytes[offset] != '\r' ? bytes[offset] : '\n';
  }

  /** The text from an offset to the next {@code stop}, or else to the end of the line. */
  String text(int offset, char stop) {
    int end = endOf(offset, stop);
    while (end > offset && isBlank(bytes[end - 1])) {
      end--;
    }
    return Text.decode(bytes, offset, end - offset);
  }

  private int endOf(int offset, char stop) {
    int end = offset;
    while (end < limit && bytes[end] != '\n' && bytes[end] != '\r' && bytes[end] != stop) {
      end++;
    }
    return end;
  }
}
