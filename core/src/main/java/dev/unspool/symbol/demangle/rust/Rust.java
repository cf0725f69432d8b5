package dev.unspool.symbol.demangle.rust;

import dev.unspool.base.Malformed;
import dev.unspool.symbol.demangle.text.Input;

/** Demangles Rust symbols as rustc-demangle's alternate form does, or throws {@link Malformed}. */
public final class Rust {
  private static final String V0_PREFIX = "_R";
  private static final String LEGACY_PREFIX = "_ZN";
  private static final String LTO_SUFFIX = ".llvm.";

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
    if (hash < 0 || !symbol.startsWith("E", end)) {
      return false;
    }
    for (int i = start; i < end; i++) {
      if (Character.digit(symbol.charAt(i), 16) < 0) {
        return false;
      }
    }
    return end + 1 == symbol.length() || symbol.charAt(end + 1) == '.';
  }

  /** The brief form has no generic arguments, and names a method after its type alone. */
  public static String demangle(String symbol, boolean brief) {
    boolean v0 = symbol.startsWith(V0_PREFIX);
    Input in = new Input(symbol, v0 ? V0_PREFIX.length() : LEGACY_PREFIX.length());
    String name = v0 ? new V0(in, brief).symbol() : Legacy.path(in, brief);
    if (in.atEnd()) {
      return name;
    }
    if (in.peek() != '.' && in.peek() != '$') {
      throw in.malformed();
    }
    String suffix = in.rest();
    int lto = suffix.indexOf(LTO_SUFFIX);
    return brief ? name : name.concat(lto < 0 ? suffix : suffix.substring(0, lto));
  }
}
