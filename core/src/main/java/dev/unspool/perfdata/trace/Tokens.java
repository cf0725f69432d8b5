package dev.unspool.perfdata.trace;

import dev.unspool.base.Malformed;
import java.util.ArrayList;
import java.util.List;

/**
 * The tokens of a line of C. A string or a character keeps its opening quote, and loses escapes.
 */
final class Tokens {
  private static final List<String> PAIRS =
      List.of("->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||");

  private final List<String> tokens = new ArrayList<>();
  private int next;

  Tokens(String source) {
    for (int at = 0; at < source.length(); ) {
      char first = source.charAt(at);
      if (first <= ' ') {
        at++;
      } else if (first == '"' || first == '\'') {
        at = addQuoted(source, at);
      } else {
        int end = endOfToken(source, at);
        tokens.add(source.substring(at, end));
        at = end;
      }
    }
  }

  private static int endOfToken(String source, int start) {
    int end = start;
    while (end < source.length() && isInWord(source.charAt(end))) {
      end++;
    }
    boolean isPair =
        start + 1 < source.length() && PAIRS.contains(source.substring(start, start + 2));
    return end > start ? end : start + (isPair ? 2 : 1);
  }

  private int addQuoted(String source, int start) {
    char quote = source.charAt(start);
    StringBuilder text = new StringBuilder().append(quote);
    for (int at = start + 1; at < source.length(); ) {
      char letter = source.charAt(at++);
      if (letter == quote) {
        tokens.add(text.toString());
        return at;
      } else if (letter == '\\' && at < source.length()) {
        letter = source.charAt(at++);
        int known = "ntr0".indexOf(letter);
        letter = known < 0 ? letter : "\n\t\r\0".charAt(known);
      }
      text.append(letter);
    }
    throw new Malformed("a string without an end");
  }

  private static boolean isInWord(char letter) {
    return letter == '_' || Character.isLetterOrDigit(letter);
  }

  static boolean isName(String token) {
    return !token.isEmpty() && isInWord(token.charAt(0)) && !Character.isDigit(token.charAt(0));
  }

  /** An integer as C spells it. */
  static long number(String token) {
    int end = token.length();
    while (end > 0 && "uUlL".indexOf(token.charAt(end - 1)) >= 0) {
      end--;
    }
    boolean isHex = token.startsWith("0x") || token.startsWith("0X");
    try {
      return Long.parseUnsignedLong(
          token, isHex ? 2 : 0, end, isHex ? 16 : token.startsWith("0") ? 8 : 10);
    } catch (NumberFormatException | IndexOutOfBoundsException _) {
      throw new Malformed("'" + token + "' is not a number");
    }
  }

  /** The token that has {@code ahead} unread ones before it; empty past the end. */
  String peek(int ahead) {
    return next + ahead < tokens.size() ? tokens.get(next + ahead) : "";
  }

  String take() {
    String token = peek(0);
    next++;
    return token;
  }

  /** Passes the next token if it is this one. */
  boolean accept(String token) {
    boolean isNext = peek(0).equals(token);
    next += isNext ? 1 : 0;
    return isNext;
  }

  void expect(String token) {
    if (!accept(token)) {
      throw new Malformed("'" + token + "' is due before '" + peek(0) + "'");
    }
  }
}
