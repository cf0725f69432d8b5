package dev.unspool.symbol.demangle.text;

import dev.unspool.base.Malformed;

/**
 * Bounds the stack, time and memory that one name may take. Back references let a symbol of a few
 * hundred bytes stand for terabytes of text, or for endless work that prints nothing.
 */
public final class Budget {
  private static final int MAX_DEPTH = 512;
  private static final int MAX_STEPS = 1 << 20;
  private static final int MAX_CHARACTERS = 1 << 21;

  private int depth;
  private int steps;
  private int characters;

  /** Accounts for one step into a nested part, which {@link #leave} ends. */
  public void enter() {
    if (++depth > MAX_DEPTH || ++steps > MAX_STEPS) {
      throw new Malformed("a mangled name is too deep or has too many parts");
    }
  }

  public void leave() {
    depth--;
  }

  public void write(int length) {
    if (length > MAX_CHARACTERS - characters) {
      throw new Malformed("a demangled name is too long");
    }
    characters += length;
  }
}
