package dev.unspool.symbol.demangle.rust;

import dev.unspool.base.Text;
import dev.unspool.symbol.demangle.text.MangledInput;
import java.util.HexFormat;

/** The values of const generics in the v0 mangling. */
final class V0Constants {
  private static final int LONG_DIGITS = 16;

  private final V0 paths;
  private final MangledInput in;
  private final V0Stream stream;

  V0Constants(V0 paths, MangledInput in, V0Stream stream) {
    this.paths = paths;
    this.in = in;
    this.stream = stream;
  }

  /** As a generic argument, anything but a literal needs braces. */
  void argument() {
    constant(true);
  }

  void value() {
    constant(false);
  }

  private void constant(boolean braced) {
    stream.budget.enter();
    char tag = in.next();
    switch (tag) {
      case 'p' -> stream.print("_");
      case 'h', 't', 'm', 'y', 'o', 'j' -> integer();
      case 'a', 's', 'l', 'x', 'n', 'i' -> {
        stream.print(in.take('n') ? "-" : "");
        integer();
      }
      case 'b' -> stream.print(scalar(1) == 1 ? "true" : "false");
      case 'c' ->
          stream.print(Unicode.quoted(Character.toString(scalar(Character.MAX_CODE_POINT)), '\''));
      case 'B' -> {
        int next = stream.follow();
        if (stream.muted == 0) {
          constant(braced);
        }
        in.seek(next);
      }
      default -> {
        if (tag == 'R' && in.take('e')) {
          string();
        } else {
          stream.print(braced ? "{" : "");
          compound(tag);
          stream.print(braced ? "}" : "");
        }
      }
    }
    stream.budget.leave();
  }

  private void compound(char tag) {
    switch (tag) {
      case 'e' -> {
        stream.print("*");
        string();
      }
      case 'R', 'Q' -> {
        stream.print(tag == 'R' ? "&" : "&mut ");
        value();
      }
      case 'A' -> {
        values("[");
        stream.print("]");
      }
      case 'T' -> stream.print(values("(") == 1 ? ",)" : ")");
      case 'V' -> {
        paths.path(true);
        fields();
      }
      default -> throw in.malformed();
    }
  }

  private int values(String opening) {
    stream.print(opening);
    int count = 0;
    for (; stream.hasItem(count, ", "); count++) {
      value();
    }
    return count;
  }

  private void fields() {
    if (in.take('T')) {
      values("(");
      stream.print(")");
    } else if (in.take('S')) {
      stream.print(" { ");
      for (int i = 0; stream.hasItem(i, ", "); i++) {
        stream.tagged('s');
        stream.print(stream.identifier() + ": ");
        value();
      }
      stream.print(" }");
    } else {
      in.expect('U');
    }
  }

  /** The pattern of a pattern type, such as {@code u32 is 1..=9}. */
  void pattern() {
    stream.budget.enter();
    if (in.take('R')) {
      value();
      stream.print("..=");
      value();
    } else if (in.take('O')) {
      for (int i = 0; stream.hasItem(i, " | "); i++) {
        pattern();
      }
    } else {
      in.expect('N');
      stream.print("!null");
    }
    stream.budget.leave();
  }

  private void integer() {
    String hex = hexDigits();
    stream.print(
        hex.length() > LONG_DIGITS
            ? "0x" + hex
            : Long.toUnsignedString(HexFormat.fromHexDigitsToLong(hex)));
  }

  private int scalar(int max) {
    String hex = hexDigits();
    long value = hex.length() > LONG_DIGITS ? -1 : HexFormat.fromHexDigitsToLong(hex);
    if (value > max || !Unicode.isScalar(value)) {
      throw in.malformed();
    }
    return (int) value;
  }

  private void string() {
    String hex = hexDigits();
    if (hex.length() % 2 != 0) {
      throw in.malformed();
    }
    stream.print(Unicode.quoted(Text.decode(HexFormat.of().parseHex(hex)), '"'));
  }

  private String hexDigits() {
    String hex = in.until('_');
    if (!Rust.isHex(hex, 0, hex.length())) {
      throw in.malformed();
    }
    return hex;
  }
}
