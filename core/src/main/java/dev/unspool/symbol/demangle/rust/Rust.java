package dev.unspool.symbol.demangle.rust;

import dev.unspool.base.Malformed;
import dev.unspool.symbol.demangle.text.MangledInput;
import java.util.HexFormat;

/**
 * Demangles Rust symbols as rustc-demangle's alternate form does, or throws {@link Malformed}. Like
 * c++filt, it drops suffixes such as {@code .llvm.123} and {@code .cold}.
 */
public final class Rust {
  private static final String V0_PREFIX = "_R";
  private static final String LEGACY_PREFIX = "_ZN";

  /** A legacy symbol's last component is an h and 16 hexadecimal digits. */
  private static final String HASH_START = "17h";

  private static final int HASH_DIGITS = 16;

  private Rust() {}

  public static boolean owns(String symbol) {
    return symbol.startsWith(V0_PREFIX) || (symbol.startsWith(LEGACY_PREFIX) && hasHash(symbol));
  }

  private static boolean hasHash(String symbol) {
    int hash = symbol.lastIndexOf(HASH_START);
    int start = hash + HASH_START.length();
    int end = start + HASH_DIGITS;
    return hash >= 0
        && symbol.startsWith("E", end)
        && isHex(symbol, start, end)
        && (end + 1 == symbol.length() || symbol.charAt(end + 1) == '.');
  }

  /** The brief form has no generic arguments, and names a method after its type alone. */
  public static String demangle(String symbol, boolean brief) {
    boolean v0 = symbol.startsWith(V0_PREFIX);
    MangledInput in = new MangledInput(symbol, v0 ? V0_PREFIX.length() : LEGACY_PREFIX.length());
    String name = v0 ? new V0(in, brief).symbol() : Legacy.path(in, brief);
    if (!in.atEnd() && in.peek() != '.' && in.peek() != '$') {
      throw in.malformed();
    }
    return name;
  }

  /** All that tells the instances of a generic function apart in a legacy symbol. */
  public static String instance(String symbol) {
    int hash = symbol.lastIndexOf(HASH_START) + HASH_START.length();
    return symbol.startsWith(V0_PREFIX)
        ? ""
        : " (h" + symbol.substring(hash, hash + HASH_DIGITS / 2) + ")";
  }

  static boolean isHex(String text, int start, int end) {
    for (int i = start; i < end; i++) {
      if (!HexFormat.isHexDigit(text.charAt(i))) {
        return false;
      }
    }
    return true;
  }
}
