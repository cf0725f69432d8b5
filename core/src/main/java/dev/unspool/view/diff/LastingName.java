package dev.unspool.view.diff;

import java.util.Set;

/** A function's name without the parts that change from one build or run to the next. */
final class LastingName {
  /** What compilers put after a dot for a copy or a part of a function. */
  private static final Set<String> CLONES =
      Set.of(
          "cold",
          "constprop",
          "isra",
          "part",
          "llvm",
          "lto_priv",
          "localalias",
          "__uniq",
          "__part",
          "specialized",
          "warm");

  private static final String RUST_HASH = "::h";
  private static final int RUST_HASH_DIGITS = 16;
  private static final String V8_TIERS = "~^+*";

  private LastingName() {}

  static String of(String name) {
    return withoutTier(withoutAddress(withoutHash(withoutClone(withoutVersion(name)))));
  }

  /** Without what tells namesakes apart: parameters, a place in brackets, or a stripped start. */
  static String withoutDetail(String name) {
    int start = name.lastIndexOf("+0x");
    if (name.startsWith("[") && start > 0) {
      return name.substring(0, start) + "]";
    }
    int at = name.lastIndexOf(')');
    if (at < name.lastIndexOf("::")) {
      return name;
    }
    for (int depth = 0; at > 0; at--) {
      depth += name.charAt(at) == ')' ? 1 : name.charAt(at) == '(' ? -1 : 0;
      if (depth == 0) {
        return name.substring(0, at).stripTrailing();
      }
    }
    return name;
  }

  /** As in {@code memcpy@@GLIBC_2.14}. */
  private static String withoutVersion(String name) {
    int at = name.indexOf("@@");
    at = at < 0 ? name.indexOf("@GLIBC") : at;
    return at > 0 ? name.substring(0, at) : name;
  }

  /** As in {@code parse.isra.0.cold}. Go's {@code main.part} and {@code f.func1.2} are none. */
  private static String withoutClone(String name) {
    int end = name.length();
    for (int dot = end, next = end; (dot = name.lastIndexOf('.', dot - 1)) > 0; next = dot) {
      String word = name.substring(dot + 1, next);
      boolean isNumbered = next < end;
      if (CLONES.contains(word)
          && (isNumbered || word.equals("cold") || word.equals("localalias"))) {
        end = dot;
      } else if (word.isEmpty() || endOfRun(word, 0, 10) < word.length()) {
        break;
      }
    }
    return name.substring(0, end);
  }

  /** Text from other tools has it. */
  private static String withoutHash(String name) {
    int at = name.length() - RUST_HASH_DIGITS - RUST_HASH.length();
    return at > 0
            && name.startsWith(RUST_HASH, at)
            && endOfRun(name, at + RUST_HASH.length(), 16) == name.length()
        ? name.substring(0, at)
        : name;
  }

  /** As in the JVM's {@code Main$$Lambda$14/0x00007f1c.run}. */
  private static String withoutAddress(String name) {
    int lambda = name.indexOf("$$Lambda");
    int address = lambda < 0 ? -1 : name.indexOf("0x", lambda);
    return address < 0
        ? name
        : name.substring(0, lambda) + "$$Lambda" + name.substring(endOfRun(name, address + 2, 16));
  }

  /** As in V8's {@code JS:*fib}, where the star says which compiler made the code. */
  private static String withoutTier(String name) {
    int at = name.startsWith("JS:") || name.startsWith("LazyCompile:") ? name.indexOf(':') + 1 : 0;
    return at > 0 && at < name.length() && V8_TIERS.indexOf(name.charAt(at)) >= 0
        ? name.substring(0, at) + name.substring(at + 1)
        : name;
  }

  private static int endOfRun(String text, int from, int radix) {
    int end = from;
    while (end < text.length() && Character.digit(text.charAt(end), radix) >= 0) {
      end++;
    }
    return end;
  }
}
