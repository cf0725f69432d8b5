package dev.unspool.symbol.demangle;

import dev.unspool.base.Malformed;
import dev.unspool.symbol.demangle.itanium.Itanium;
import dev.unspool.symbol.demangle.rust.Rust;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Demangles C++, Rust and OCaml symbols. It keeps no state, so any thread may call it. */
public final class Demangler {
  /** What stands between the names of functions that share their code. */
  public static final String FOLDED = " | ";

  public enum Form {
    /** As {@code c++filt} prints it; Rust without hashes, crate disambiguators and suffixes. */
    FULL,
    /**
     * As perf prints it, which is {@code c++filt -p -i}: no return type, parameters or clone
     * suffix. Rust is as in {@link #FULL}.
     */
    NAME,
    /**
     * {@link #NAME} with what tells namesakes apart: the parameters, or the start of Rust's hash.
     */
    SIGNATURE,
    /** For people: no template arguments, ABI tags or inline namespaces. */
    SHORT
  }

  private Demangler() {}

  /**
   * Gives the symbol back as it is if it is not mangled, is malformed or is past a limit. A suffix
   * such as {@code @plt} or {@code @@GLIBCXX_3.4} stays after the name.
   */
  public static String demangle(String symbol, Form form) {
    if (!symbol.contains(FOLDED)) {
      return single(symbol, form);
    }
    List<String> parts = partsOf(symbol);
    List<String> names = new ArrayList<>();
    for (String part : parts) {
      names.add(single(part, form));
    }
    return names.equals(parts) ? symbol : String.join(FOLDED, new LinkedHashSet<>(names));
  }

  /** Whether a user's list has a name, or one of the names of folded code. */
  public static boolean isAmong(String name, Set<String> wanted) {
    return wanted.contains(name) || !Collections.disjoint(wanted, partsOf(name));
  }

  private static List<String> partsOf(String name) {
    List<String> parts = new ArrayList<>();
    int start = 0;
    for (int end; (end = name.indexOf(FOLDED, start)) >= 0; start = end + FOLDED.length()) {
      parts.add(name.substring(start, end));
    }
    parts.add(name.substring(start));
    return parts;
  }

  private static String single(String symbol, Form form) {
    if (!symbol.startsWith("_")) {
      return Ocaml.owns(symbol) ? Ocaml.demangle(symbol) : symbol;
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
      return Rust.demangle(symbol, form == Form.SHORT)
          + (form == Form.SIGNATURE ? Rust.instance(symbol) : "");
    }
    if (!Itanium.owns(symbol)) {
      return symbol;
    }
    return switch (form) {
      case FULL -> Itanium.full(symbol);
      case NAME -> Itanium.name(symbol);
      case SIGNATURE -> Itanium.signature(symbol);
      case SHORT -> Itanium.brief(symbol);
    };
  }
}
