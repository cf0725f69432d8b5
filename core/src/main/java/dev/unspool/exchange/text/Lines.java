package dev.unspool.exchange.text;

import static java.nio.charset.StandardCharsets.UTF_16;

import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The lines of a text, however they end, without byte-order marks and white space at their ends.
 */
final class Lines {
  private static final int MAX_LENGTH = 16 << 20;
  private static final char NO_BREAK = '\u00a0';
  private static final int QUOTED_LENGTH = 60;

  private final InputStream in;
  private byte[] buffer = new byte[1 << 16];
  private int start;
  private int limit;
  private boolean followsReturn;
  private int number;

  Lines(InputStream source) throws IOException {
    InputStream buffered = new BufferedInputStream(source);
    buffered.mark(2);
    int mark = buffered.read() << 8 | buffered.read();
    buffered.reset();
    // PowerShell's redirection writes UTF-16.
    in = mark == 0xfffe || mark == 0xfeff ? new Recoded(buffered, UTF_16) : buffered;
  }

  /** Those of an input's start that are not empty, as far as it is text. */
  static List<String> preview(byte[] start) {
    List<String> preview = new ArrayList<>();
    try {
      Lines lines = new Lines(new ByteArrayInputStream(start));
      for (String line; (line = lines.next()) != null; ) {
        if (!line.isEmpty()) {
          preview.add(line);
        }
      }
    } catch (Malformed _) {
      // If the lines before it tell a format, its reader will name this one.
    } catch (IOException impossible) {
      throw new UncheckedIOException(impossible);
    }
    return preview;
  }

  @Nullable String next() throws IOException {
    if (followsReturn && (start < limit || fill()) && buffer[start] == '\n') {
      start++;
    }
    number++;
    int length = 0;
    do {
      byte[] bytes = buffer;
      for (int at = start + length, end = limit; at < end; at++) {
        byte unit = bytes[at];
        if (unit <= '\r' && (unit == '\n' || unit == '\r' || unit == 0)) {
          if (unit == 0) {
            throw new Malformed("line " + number + " holds a NUL byte, so it is no text");
          }
          followsReturn = unit == '\r';
          return take(at, at + 1);
        }
      }
      length = limit - start;
    } while (fill());
    followsReturn = false;
    return length == 0 ? null : take(limit, limit);
  }

  /** Of the last line, from 1. */
  int number() {
    return number;
  }

  /** For a message, as in {@code line 3 ("Total")}. */
  static String place(int number, String line) {
    String text = line.strip();
    boolean isLong = text.codePointCount(0, text.length()) > QUOTED_LENGTH;
    String quoted =
        isLong ? text.substring(0, text.offsetByCodePoints(0, QUOTED_LENGTH)) + "..." : text;
    return "line " + number + " (\"" + quoted + "\")";
  }

  private String take(int end, int next) {
    int last = end;
    while (last > start
        && (buffer[last - 1] == ' ' || buffer[last - 1] == '\t' || buffer[last - 1] == 0x1a)) {
      last--; // DOS ends a file with 0x1a
    }
    String line = plain(Text.decode(buffer, start, last - start));
    start = next;
    return line.startsWith("\ufeff") ? line.substring(1) : line; // files may have been joined
  }

  /** Without what a terminal's log or a web page adds: colours, and spaces that do not break. */
  private static String plain(String line) {
    String text = line.indexOf('\033') < 0 ? line : line.replaceAll("\033\\[[0-9;]*m", "");
    if (text.indexOf(NO_BREAK) < 0) {
      return text;
    }
    // Where ordinary spaces part the fields, the others belong to a name.
    String fields = text.strip();
    boolean isPasted =
        fields.indexOf(' ') < 0 || fields.charAt(0) == NO_BREAK || fields.contains(NO_BREAK + " ");
    return isPasted ? text.replace(NO_BREAK, ' ').stripTrailing() : text;
  }

  private boolean fill() throws IOException {
    System.arraycopy(buffer, start, buffer, 0, limit - start);
    limit -= start;
    start = 0;
    if (limit == MAX_LENGTH) {
      throw new Malformed(
          "line " + number + " is over the limit of " + (MAX_LENGTH >> 20) + " MiB");
    } else if (limit == buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * limit);
    }
    int count = in.read(buffer, limit, buffer.length - limit);
    limit += Math.max(0, count);
    return count >= 0;
  }
}
