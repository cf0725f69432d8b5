package dev.unspool.symbol.demangle.itanium;

import dev.unspool.base.Malformed;
import dev.unspool.symbol.demangle.itanium.Printer.Style;
import dev.unspool.symbol.demangle.text.MangledInput;

/** Demangles C++ symbols, or throws {@link Malformed}. */
public final class Itanium {
  private static final String PREFIX = "_Z";
  private static final String CONSTRUCTORS = "_GLOBAL__I_";
  private static final String DESTRUCTORS = "_GLOBAL__D_";

  private Itanium() {}

  public static boolean owns(String symbol) {
    return symbol.startsWith(PREFIX)
        || symbol.startsWith(CONSTRUCTORS)
        || symbol.startsWith(DESTRUCTORS);
  }

  public static String full(String symbol) {
    return demangle(symbol, Style.VERBOSE, true);
  }

  public static String name(String symbol) {
    return demangle(symbol, Style.PLAIN, false);
  }

  /** The name with its parameters, and without a return type or a clone's suffix. */
  public static String signature(String symbol) {
    int suffix = symbol.indexOf('.');
    if (!symbol.startsWith(PREFIX)) {
      return name(symbol);
    }
    Node whole = parse(suffix < 0 ? symbol : symbol.substring(0, suffix), true);
    Printer out = new Printer(Style.PLAIN);
    out.add(whole instanceof EncodingNode function ? function.withoutReturnType() : whole);
    return out.toString();
  }

  public static String brief(String symbol) {
    return demangle(symbol, Style.BRIEF, false);
  }

  private static String demangle(String symbol, Style style, boolean withSignature) {
    if (!symbol.startsWith(PREFIX)) {
      String key = symbol.substring(CONSTRUCTORS.length());
      return (symbol.startsWith(CONSTRUCTORS) ? "global constructors" : "global destructors")
          + " keyed to "
          + (key.startsWith(PREFIX) ? demangle(key, style, true) : key);
    }
    Printer out = new Printer(style);
    out.add(parse(symbol, withSignature));
    return out.toString();
  }

  private static Node parse(String symbol, boolean withSignature) {
    SymbolParser parser = new SymbolParser(new MangledInput(symbol, PREFIX.length()), false);
    try {
      return parser.symbol(withSignature);
    } catch (Malformed problem) {
      if (!parser.metAmbiguousScope) {
        throw problem;
      }
      return new SymbolParser(new MangledInput(symbol, PREFIX.length()), true)
          .symbol(withSignature);
    }
  }
}
