package dev.unspool.symbol.demangle.itanium;

import dev.unspool.base.Malformed;

/** The two-letter codes of the operators that a class can overload. */
final class Operators {
  private Operators() {}

  static boolean isPrefix(String code) {
    return switch (code) {
      case "ps", "ng", "ad", "de", "co", "nt" -> true;
      default -> false;
    };
  }

  static String symbol(String code) {
    return switch (code) {
      case "nw" -> "new";
      case "na" -> "new[]";
      case "dl" -> "delete";
      case "da" -> "delete[]";
      case "aw" -> "co_await";
      case "ps", "pl" -> "+";
      case "ng", "mi" -> "-";
      case "ad", "an" -> "&";
      case "de", "ml" -> "*";
      case "co" -> "~";
      case "dv" -> "/";
      case "rm" -> "%";
      case "or" -> "|";
      case "eo" -> "^";
      case "aS" -> "=";
      case "pL" -> "+=";
      case "mI" -> "-=";
      case "mL" -> "*=";
      case "dV" -> "/=";
      case "rM" -> "%=";
      case "aN" -> "&=";
      case "oR" -> "|=";
      case "eO" -> "^=";
      case "ls" -> "<<";
      case "rs" -> ">>";
      case "lS" -> "<<=";
      case "rS" -> ">>=";
      case "eq" -> "==";
      case "ne" -> "!=";
      case "lt" -> "<";
      case "gt" -> ">";
      case "le" -> "<=";
      case "ge" -> ">=";
      case "ss" -> "<=>";
      case "nt" -> "!";
      case "aa" -> "&&";
      case "oo" -> "||";
      case "pp" -> "++";
      case "mm" -> "--";
      case "cm" -> ",";
      case "pm" -> "->*";
      case "ds" -> ".*";
      case "pt" -> "->";
      case "cl" -> "()";
      case "ix" -> "[]";
      case "qu" -> "?";
      default -> throw new Malformed("no operator has the code " + code);
    };
  }
}
