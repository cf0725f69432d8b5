package dev.unspool.symbol.demangle.itanium;

import org.jspecify.annotations.Nullable;

/** A part of a name. Substitutions share nodes, so one node may be printed in many places. */
abstract class Node {
  /**
   * Prints the node, apart from what C++ puts after a declared name, such as the {@code )(int)} of
   * a pointer to a function. That is returned. Only {@link Printer#head} calls this.
   */
  abstract @Nullable Tail print(Printer out);

  /** Whether it needs no parentheses as an operand. */
  boolean isPrimary() {
    return false;
  }

  /** The last component of a name, without its scope, tags and template arguments. */
  Node lastName() {
    return this;
  }

  /** The template arguments that end a name. */
  @Nullable ArgumentList templateArguments() {
    return null;
  }
}
