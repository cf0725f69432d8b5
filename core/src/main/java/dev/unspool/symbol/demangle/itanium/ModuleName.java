package dev.unspool.symbol.demangle.itanium;

import dev.unspool.base.Malformed;

/** A module in the table of substitutions. It is printed only as the tag of a name. */
final class ModuleName extends Node {
  final String text;

  ModuleName(String text) {
    this.text = text;
  }

  @Override
  Tail print(Printer out) {
    throw new Malformed("a module stands where a type should");
  }
}
