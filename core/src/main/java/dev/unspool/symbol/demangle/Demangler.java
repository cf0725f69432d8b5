package dev.unspool.symbol.demangle;

import dev.unspool.base.Malformed;
import dev.unspool.symbol.demangle.itanium.Itanium;
import dev.unspool.symbol.demangle.rust.Rust;

/** Demangles C++ and Rust symbols. It keeps no state, so any thread may call it. */
public final class Demangler {
  public enum Form {
    /** As {@code c++filt} prints it; Rust without hashes, crate disambiguators and suffixes. */
    FULL,
    /**
     * As perf prints it, which is {@code c++filt -p -i}: no return type, parameters or clone
     * suffix. Rust is as in {@link #FULL}.
     */
    NAME,
    /** For people: no template arguments, ABI tags or inline namespaces. */
    SHORT
  }

  private Demangler() {}

  /**
   * Gives the symbol back as it is if it is not mangled, is malformed or is past a limit. A suffix
   * such as {@code @plt} or {@code @@GLIBCXX_3.4} stays after the name.
   */
  public static String demangle(String symbol, Form form) {
    if (!symbol.startsWith("_")) {
      return symbol;
    }
    int at = symbol.indexOf('@');
    try {
      return at < 0
          ? unversioned(symbol, form)
          : unversioned(symbol.substring(0, at), form).concat(symbol.substring(at));
    } catch (Malformed notAName) {
      return symbol;
    }
  }

  private static String unversioned(String symbol, Form form) {
    // Rust's legacy symbols are valid C++ symbols too, so Rust has the first say.
    if (Rust.owns(symbol)) {
      return Rust.demangle(symbol, form == Form.SHORT);
    }
    if (!Itanium.owns(symbol)) {
      return symbol;
    }
    if (form == Form.FULL) {
      return Itanium.full(symbol);
    }
    return form == Form.NAME ? Itanium.name(symbol) : Itanium.brief(symbol);
  }
}
