package dev.unspool.base;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The lines of a text that a user gives, however they end, and without byte-order marks. */
public final class Lines {
  private static final int MAX_LENGTH = 16 << 20;

  private final boolean isUtf16;
  private final BufferedReader reader;
  private int number;
  private int taken; // since the last line

  public Lines(InputStream source) throws IOException {
    InputStream in = new BufferedInputStream(source);
    in.mark(2);
    int mark = in.read() << 8 | in.read();
    in.reset();
    isUtf16 = mark == 0xfffe || mark == 0xfeff; // as PowerShell's redirection writes
    // Latin-1 passes each byte on, for Text to keep those that are not UTF-8.
    reader =
        new BufferedReader(
            new InputStreamReader(in, isUtf16 ? UTF_16 : ISO_8859_1) {
              @Override
              public int read(char[] into, int at, int most) throws IOException {
                if (taken > MAX_LENGTH) {
                  throw new Malformed("line " + number + " is over the limit of 16 MiB");
                }
                int count = super.read(into, at, most);
                taken += count;
                return count;
              }
            });
  }

  /** The items of a list that has one on each line, without the white space around them. */
  public static List<String> itemsOf(InputStream list) throws IOException {
    List<String> items = new ArrayList<>();
    Lines lines = new Lines(list);
    try {
      for (String line; (line = lines.next()) != null; ) {
        if (!line.isBlank()) {
          items.add(line.trim());
        }
      }
    } catch (Malformed problem) {
      throw new IOException(problem.message());
    }
    return items;
  }

  public @Nullable String next() throws IOException {
    number++;
    taken = 0;
    String read = reader.readLine();
    if (read == null) {
      return null;
    } else if (read.indexOf(0) >= 0) {
      throw new Malformed("line " + number + " holds a NUL byte, so it is no text");
    }
    String line = isUtf16 ? read : Text.decode(read.getBytes(ISO_8859_1));
    return line.startsWith("\ufeff") ? line.substring(1) : line; // files may have been joined
  }

  /** Of the last line, from 1. */
  public int number() {
    return number;
  }
}
