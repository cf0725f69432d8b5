package dev.unspool.symbol.demangle;

import dev.unspool.base.Text;
import dev.unspool.symbol.demangle.text.MangledInput;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;

/**
 * Demangles OCaml's symbols as perf does. They start with {@code caml} and a module's name, and
 * spell other characters as {@code $2b}. Two underscores stand for a dot; OCaml 5 mostly writes the
 * dot.
 */
final class Ocaml {
  private static final String PREFIX = "caml";

  private Ocaml() {}

  /** The runtime's own functions start with {@code caml_}. */
  static boolean owns(String symbol) {
    return symbol.startsWith(PREFIX)
        && symbol.length() > PREFIX.length()
        && MangledInput.isUpper(symbol.charAt(PREFIX.length()));
  }

  static String demangle(String symbol) {
    byte[] in = Text.encode(symbol);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    for (int at = PREFIX.length(); at < in.length; at++) {
      if (in[at] == '_' && at + 1 < in.length && in[at + 1] == '_') {
        out.write('.');
        at++;
      } else if (in[at] == '$'
          && at + 2 < in.length
          && HexFormat.isHexDigit(in[at + 1])
          && HexFormat.isHexDigit(in[at + 2])) {
        out.write(HexFormat.fromHexDigit(in[at + 1]) << 4 | HexFormat.fromHexDigit(in[at + 2]));
        at += 2;
      } else {
        out.write(in[at]);
      }
    }
    return Text.decode(out.toByteArray());
  }
}
