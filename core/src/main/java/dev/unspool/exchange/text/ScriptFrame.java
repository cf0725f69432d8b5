package dev.unspool.exchange.text;

import dev.unspool.profile.Location;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * What perf script prints of one function: {@code ADDRESS [NAME[+0xOFFSET]] [(BINARY)]}.
 *
 * @param binary null if it was not printed
 */
record ScriptFrame(
    long address, @Nullable String function, @Nullable String binary, boolean isInlined) {
  static final String INLINED = " (inlined)";

  private static final String OFFSET = "+0x";

  /** Null unless the text starts with an address. */
  static @Nullable ScriptFrame parse(String line) {
    String text = line.stripLeading();
    int end = Digits.endOfHex(text, 0);
    if (end == 0 || end > 16 || (end < text.length() && text.charAt(end) != ' ')) {
      return null;
    }
    long address = HexFormat.fromHexDigitsToLong(text, 0, end);
    int open = startOfBinary(text, end);
    String name = withoutOffset(text.substring(end, open < 0 ? text.length() : open).strip());
    String function = name.isEmpty() || name.equals(Location.UNKNOWN) ? null : name;
    if (open < 0 || text.startsWith(INLINED, open)) {
      return new ScriptFrame(address, function, null, open >= 0);
    }
    String binary = withoutOffset(text.substring(open + 2, closing(text, open + 1)));
    return new ScriptFrame(address, function, binary, false);
  }

  /** Names have parentheses too, and further fields may follow. -1 if there is no binary. */
  private static int startOfBinary(String text, int from) {
    int found = -1;
    for (int at = text.indexOf(" (", from); at >= 0; at = text.indexOf(" (", at + 1)) {
      if (endsInOffset(text, at)
          || text.startsWith(Location.UNKNOWN, at - Location.UNKNOWN.length())) {
        return at;
      } else if (text.startsWith(" (/", at)
          || text.startsWith(" ([", at)
          || text.startsWith(" (unknown)", at) // simpleperf's
          || text.startsWith(INLINED, at)) {
        found = at;
      }
    }
    // What is followed by an offset is part of a name, as in `f (/app/main.js:3)+0x10`.
    return found >= 0 && text.startsWith(OFFSET, closing(text, found + 1) + 1) ? -1 : found;
  }

  private static boolean endsInOffset(String text, int end) {
    int offset = text.lastIndexOf(OFFSET, end);
    return offset >= 0 && Digits.endOfHex(text, offset + OFFSET.length()) == end;
  }

  private static int closing(String text, int open) {
    for (int at = open, depth = 0; at < text.length(); at++) {
      depth += text.charAt(at) == '(' ? 1 : text.charAt(at) == ')' ? -1 : 0;
      if (depth == 0) {
        return at;
      }
    }
    return text.endsWith(")") ? text.length() - 1 : text.length();
  }

  private static String withoutOffset(String text) {
    int offset = text.lastIndexOf(OFFSET);
    int end = offset < 0 ? -1 : Digits.endOfHex(text, offset + OFFSET.length());
    return offset >= 0 && (end == text.length() || text.charAt(end) == ' ')
        ? text.substring(0, offset)
        : text;
  }
}
