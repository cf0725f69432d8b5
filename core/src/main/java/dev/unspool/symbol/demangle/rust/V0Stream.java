package dev.unspool.symbol.demangle.rust;

import dev.unspool.symbol.demangle.text.Budget;
import dev.unspool.symbol.demangle.text.MangledInput;

/** The tokens of a v0 symbol, and the text that is printed as they are read. */
final class V0Stream {
  private final MangledInput in;
  private final int origin;
  private final StringBuilder text = new StringBuilder(128);
  final Budget budget = new Budget();

  /** Above zero while reading a part that is not printed. */
  int muted;

  V0Stream(MangledInput in) {
    this.in = in;
    this.origin = in.position();
  }

  void print(String part) {
    budget.write(part.length());
    if (muted == 0) {
      text.append(part);
    }
  }

  /** Whether a list that ends in {@code E} has another item, before which it puts the separator. */
  boolean hasItem(int index, String separator) {
    if (in.take('E')) {
      return false;
    }
    if (index > 0) {
      print(separator);
    }
    return true;
  }

  /**
   * Reads a back reference after its {@code B} and goes there. Gives the position to come back to.
   */
  int follow() {
    int reference = in.position() - 1;
    long target = base62();
    if (target < 0 || target >= reference - origin) {
      throw in.malformed();
    }
    int next = in.position();
    in.seek(origin + (int) target);
    return next;
  }

  /** An unsigned number: {@code _} is 0, {@code 0_} is 1. */
  long base62() {
    if (in.take('_')) {
      return 0;
    }
    long value = 0;
    for (char c = in.next(); c != '_'; c = in.next()) {
      int digit = Character.digit(c, 36);
      if (digit < 0 || Math.unsignedMultiplyHigh(value, 62) != 0) {
        throw in.malformed();
      }
      value = value * 62 + (MangledInput.isUpper(c) ? digit + 26 : digit);
    }
    return value + 1;
  }

  /** A number after a tag, plus one; or 0 if the tag is absent. */
  long tagged(char tag) {
    return in.take(tag) ? base62() + 1 : 0;
  }

  String identifier() {
    boolean punycode = in.take('u');
    int length = in.take('0') ? 0 : in.decimal();
    in.take('_');
    String identifier = in.text(length);
    budget.write(length);
    return punycode ? Unicode.fromPunycode(identifier) : identifier;
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
