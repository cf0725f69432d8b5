package dev.unspool.symbol.demangle.itanium;

/** The part of a type that follows the declared name. */
record Tail(Kind kind, String text) {
  enum Kind {
    /** A parameter list: a pointer to this needs parentheses. */
    FUNCTION,
    /** A dimension: a pointer to this needs parentheses. */
    ARRAY,
    /** A parenthesis is open already, and the tail closes it. */
    ENCLOSED
  }
}
