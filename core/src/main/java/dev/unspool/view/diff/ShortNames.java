package dev.unspool.view.diff;

import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;

/** Names that fit a line of a log. It works on text, so it serves imported names too. */
final class ShortNames {
  private static final int MAX_LENGTH = 60;
  private static final String GAP = "...";

  private ShortNames() {}

  /** The short name of each. Those that would read alike are numbered. */
  static Map<String, String> ofAll(Collection<String> names) {
    Map<String, TreeSet<String>> alike = new TreeMap<>();
    for (String name : names) {
      alike.computeIfAbsent(of(name), _ -> new TreeSet<>()).add(name);
    }
    Map<String, String> result = new HashMap<>();
    alike.forEach(
        (brief, group) -> {
          int number = 0;
          for (String name : group) {
            result.put(name, group.size() == 1 ? brief : brief + " #" + ++number);
          }
        });
    return result;
  }

  /** A long name loses its template arguments, then its parameters, and then its start. */
  static String of(String name) {
    String brief = name.length() > MAX_LENGTH ? emptied(name, '<', '>') : name;
    brief = brief.length() > MAX_LENGTH ? emptied(brief, '(', ')') : brief;
    if (brief.length() <= MAX_LENGTH) {
      return brief;
    }
    int start = brief.length() - MAX_LENGTH + GAP.length();
    return GAP + brief.substring(start + (Character.isLowSurrogate(brief.charAt(start)) ? 1 : 0));
  }

  /** Rust's {@code <Type as Trait>::method} keeps its outer brackets' content. */
  private static String emptied(String name, char open, char close) {
    StringBuilder kept = new StringBuilder();
    for (int at = 0; at < name.length(); at++) {
      kept.append(name.charAt(at));
      boolean opens = name.charAt(at) == open && at > 0 && !isOperator(name, at);
      int end = opens ? closing(name, at, close) : at;
      if (end > at + 1) {
        kept.append(GAP);
        at = end - 1;
      }
    }
    return kept.toString();
  }

  /** Where the bracket at {@code start} is closed, or {@code start} if it is not. */
  private static int closing(String name, int start, char close) {
    int depth = 0;
    for (int at = start; at < name.length(); at++) {
      if (name.charAt(at) == name.charAt(start) && !isOperator(name, at)) {
        depth++;
      } else if (name.charAt(at) == close && !isOperator(name, at) && --depth == 0) {
        return at;
      }
    }
    return start;
  }

  /** Whether the character there is an angle of {@code operator<<}, {@code ->} or the like. */
  private static boolean isOperator(String name, int at) {
    char sign = name.charAt(at);
    boolean isSecond = at > 0 && name.charAt(at - 1) == sign;
    return (sign == '<' || sign == '>')
        && (name.startsWith("operator", at - "operator".length() - (isSecond ? 1 : 0))
            || name.startsWith("->", at - 1)
            || name.startsWith("=>", at - 1));
  }
}
