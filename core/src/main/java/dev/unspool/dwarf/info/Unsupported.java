package dev.unspool.dwarf.info;

import dev.unspool.base.Malformed;

/** What a later compiler may well write, and so is not called damage. */
final class Unsupported extends Malformed {
  private static final long serialVersionUID = 1;

  Unsupported(String what) {
    super("it uses " + what + ", which this version of unspool does not know");
  }
}
