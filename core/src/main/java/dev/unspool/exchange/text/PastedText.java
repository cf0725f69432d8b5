package dev.unspool.exchange.text;

import dev.unspool.base.Lines;
import dev.unspool.base.Malformed;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** Reads lines without what a terminal's log, a web page or an editor has added to them. */
final class PastedText {
  private static final char NO_BREAK = '\u00a0';
  private static final int QUOTED_LENGTH = 60;

  private PastedText() {}

  /** Gives each line with its number. */
  static void read(InputStream in, ObjIntConsumer<String> reader) throws IOException {
    Lines lines = new Lines(in);
    for (String line; (line = lines.next()) != null; ) {
      reader.accept(plain(line), lines.number());
    }
  }

  /** The lines of an input's start that are not empty, as far as it is text. */
  static List<String> preview(byte[] start) {
    List<String> preview = new ArrayList<>();
    try {
      read(new ByteArrayInputStream(start), (line, _) -> preview.add(line));
    } catch (Malformed | IOException _) {
      // If the lines before it tell a format, its reader will name this one.
    }
    preview.removeIf(String::isEmpty);
    return preview;
  }

  /** For a message, as in {@code line 3 ("Total")}. */
  static String place(int number, String line) {
    String text = line.strip();
    boolean isLong = text.codePointCount(0, text.length()) > QUOTED_LENGTH;
    String quoted =
        isLong ? text.substring(0, text.offsetByCodePoints(0, QUOTED_LENGTH)) + "..." : text;
    return "line " + number + " (\"" + quoted + "\")";
  }

  private static String plain(String line) {
    String text = line.indexOf('\033') < 0 ? line : line.replaceAll("\033\\[[0-9;]*m", "");
    if (text.indexOf(NO_BREAK) >= 0) {
      // Where ordinary spaces part the fields, those that do not break belong to a name.
      String fields = text.strip();
      boolean partFields =
          fields.indexOf(' ') < 0
              || fields.charAt(0) == NO_BREAK
              || fields.contains(NO_BREAK + " ");
      text = partFields ? text.replace(NO_BREAK, ' ') : text;
    }
    int end = text.length();
    while (end > 0 && text.charAt(end - 1) <= ' ') { // also the 0x1a with which DOS ends a file
      end--;
    }
    return text.substring(0, end);
  }
}
