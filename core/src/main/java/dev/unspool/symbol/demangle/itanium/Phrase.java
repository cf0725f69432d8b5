package dev.unspool.symbol.demangle.itanium;

import org.jspecify.annotations.Nullable;

/**
 * Nodes in a fixed setting of text, as most expressions and special names are. In the layout,
 * {@code #} stands for the next node, and {@code @} for the next node as an operand.
 */
final class Phrase extends Node {
  private final String layout;
  private final Node[] parts;

  Phrase(String layout, Node... parts) {
    this.layout = layout;
    this.parts = parts;
  }

  @Override
  @Nullable Tail print(Printer out) {
    int next = 0;
    for (int i = 0; i < layout.length(); i++) {
      char c = layout.charAt(i);
      if (c == '#') {
        out.add(parts[next++]);
      } else if (c == '@') {
        out.operand(parts[next++]);
      } else {
        out.add(c);
      }
    }
    return null;
  }

  @Override
  boolean isPrimary() {
    return layout.endsWith("{#}");
  }
}
