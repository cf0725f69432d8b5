package dev.unspool.symbol.demangle.itanium;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list with commas: parameters, arguments, or a pack among template arguments. */
final class ArgumentList extends Node {
  final List<Node> items;

  ArgumentList(List<Node> items) {
    this.items = items;
  }

  /** Like GNU, this drops the commas of empty packs only at the end of the list. */
  @Override
  @Nullable Tail print(Printer out) {
    int end = out.length();
    for (int i = 0; i < items.size(); i++) {
      if (i > 0) {
        out.add(", ");
      }
      int start = out.length();
      out.add(items.get(i));
      if (out.length() > start) {
        end = out.length();
      }
    }
    out.dropCommasFrom(end);
    return null;
  }
}
