package dev.unspool.record.event;

import dev.unspool.base.Failure;

/** The numbers of an event: decimal, or hexadecimal after {@code 0x}. */
final class Numbers {
  private Numbers() {}

  static long parse(String what, String text) {
    try {
      return text.startsWith("0x") || text.startsWith("0X")
          ? Long.parseUnsignedLong(text.substring(2), 16)
          : Long.parseUnsignedLong(text);
    } catch (NumberFormatException _) {
      throw new Failure(what + " must be a number, not '" + text + "'");
    }
  }

  static long within(String what, String text, long least, long most) {
    long number = parse(what, text);
    if (number < least || number > most) {
      throw new Failure(what + " must be from " + least + " to " + most + ", not " + text);
    }
    return number;
  }
}
