package dev.unspool.symbol.demangle.itanium;

import org.jspecify.annotations.Nullable;

/** Fixed text: an identifier, a built-in type, a number. */
final class Word extends Node {
  final String text;
  private final boolean primary;

  private Word(String text, boolean primary) {
    this.text = text;
    this.primary = primary;
  }

  static Word identifier(String text) {
    return new Word(text, true);
  }

  static Word of(String text) {
    return new Word(text, false);
  }

  static boolean is(Node node, String text) {
    return node instanceof Word word && word.text.equals(text);
  }

  @Override
  @Nullable Tail print(Printer out) {
    out.add(text);
    return null;
  }

  @Override
  boolean isPrimary() {
    return primary;
  }
}
