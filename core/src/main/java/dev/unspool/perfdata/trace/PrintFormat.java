package dev.unspool.perfdata.trace;

import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The kernel's printf, with one format string and the terms that fill it. */
final class PrintFormat {
  private static final int MAX_WIDTH = 1 << 16; // no sample is longer
  private static final Pattern CONVERSION =
      Pattern.compile(
          "%([-+ #0]*+)(\\*|\\d++)?(?:\\.(\\*|\\d*+))?(hh|h|ll|l|L|z|Z|t|j|)"
              + "([%diuxXocs]|p[A-Za-z0-9]*+)");

  /** {@code size} is that of an integer, in bytes. */
  private record Conversion(
      String before,
      String flags,
      @Nullable Term width,
      @Nullable Term precision,
      int size,
      String kind,
      Term value) {
    boolean has(char flag) {
      return flags.indexOf(flag) >= 0;
    }
  }

  private final List<Conversion> conversions = new ArrayList<>();
  private final String tail;
  private final TracingData data;

  PrintFormat(List<Term> arguments, TracingData data) {
    this.data = data;
    Iterator<Term> terms = arguments.iterator();
    if (!(next(terms) instanceof Term.Literal(String format))) {
      throw new Malformed("a format does not start with a string");
    }
    Matcher match = CONVERSION.matcher(format);
    int done = 0;
    for (int at; (at = format.indexOf('%', done)) >= 0; done = match.end()) {
      if (!match.region(at, format.length()).lookingAt()) {
        throw new Malformed("a format has an unknown conversion");
      }
      String kind = match.group(5);
      conversions.add(
          new Conversion(
              format.substring(done, at),
              match.group(1),
              amount(match.group(2), terms),
              amount(match.group(3), terms),
              kind.startsWith("p") ? data.longSize() : sizeOf(match.group(4)),
              kind.equals("%") ? "s" : kind,
              kind.equals("%") ? new Term.Literal("%") : next(terms)));
    }
    tail = format.substring(done);
  }

  private static Term next(Iterator<Term> terms) {
    if (!terms.hasNext()) {
      throw new Malformed("a format has too few arguments");
    }
    return terms.next();
  }

  private static @Nullable Term amount(@Nullable String spelled, Iterator<Term> terms) {
    if (spelled == null) {
      return null;
    }
    return spelled.equals("*")
        ? next(terms)
        : new Term.Constant(Tokens.number(spelled.isEmpty() ? "0" : spelled), true);
  }

  private int sizeOf(String modifier) {
    return switch (modifier) {
      case "hh" -> 1;
      case "h" -> 2;
      case "" -> 4;
      case "ll", "L", "j" -> 8;
      default -> data.longSize();
    };
  }

  void print(ByteBuffer raw, CodeNames code, StringBuilder out) {
    for (Conversion conversion : conversions) {
      int start = out.append(conversion.before()).length();
      int width = amountIn(raw, conversion.width(), 0);
      int precision = amountIn(raw, conversion.precision(), -1);
      switch (conversion.kind().charAt(0)) {
        case 's' -> {
          string(conversion.value(), raw, out);
          out.setLength(precision < 0 ? out.length() : Math.min(out.length(), start + precision));
        }
        case 'c' -> out.append((char) (conversion.value().number(raw) & 0xff));
        case 'p' -> {
          String kind = conversion.kind().substring(1);
          if (Addresses.print(kind, conversion.value(), raw, width, out)) {
            width = kind.startsWith("h") ? 0 : width; // there the width counts bytes
          } else {
            pointer(kind, unsigned(conversion, raw), code, out);
          }
        }
        default -> integer(conversion, raw, width, precision, out);
      }
      int lacking = Math.abs(width) - (out.length() - start);
      if (lacking > 0) {
        out.insert(conversion.has('-') || width < 0 ? out.length() : start, " ".repeat(lacking));
      }
    }
    out.append(tail);
  }

  private static int amountIn(ByteBuffer raw, @Nullable Term amount, int byDefault) {
    return amount == null ? byDefault : Math.clamp(amount.number(raw), -MAX_WIDTH, MAX_WIDTH);
  }

  private static long unsigned(Conversion conversion, ByteBuffer raw) {
    return Term.narrow(conversion.value().number(raw), conversion.size(), false);
  }

  private void string(Term value, ByteBuffer raw, StringBuilder out) {
    if (!value.text(raw, out)) {
      long address = value.number(raw);
      String constant = data.constantAt(address);
      out.append(constant != null ? constant : address == 0 ? "" : Long.toHexString(address));
    }
  }

  private static void pointer(String kind, long address, CodeNames code, StringBuilder out) {
    char letter = kind.isEmpty() ? ' ' : kind.charAt(0);
    boolean isCode = "sSfFB".indexOf(letter) >= 0;
    String name = isCode ? code.at(address, Character.isUpperCase(letter)) : null;
    if (name != null) {
      out.append(name);
    } else {
      out.append(address == 0 && !isCode ? "(nil)" : "0x" + Long.toHexString(address));
    }
  }

  private static void integer(
      Conversion conversion, ByteBuffer raw, int width, int precision, StringBuilder out) {
    long value = unsigned(conversion, raw);
    long signed = Term.narrow(value, conversion.size(), true);
    boolean isMarked = conversion.has('#') && value != 0;
    int start = out.length();
    String digits =
        switch (conversion.kind()) {
          case "u" -> Long.toUnsignedString(value);
          case "o" -> (isMarked ? "0" : "") + Long.toOctalString(value);
          case "x", "X" -> {
            out.append(isMarked ? "0" + conversion.kind() : "");
            String hex = Long.toHexString(value);
            yield conversion.kind().equals("x") ? hex : hex.toUpperCase(Locale.ROOT);
          }
          default -> {
            out.append(
                signed < 0 ? "-" : conversion.has('+') ? "+" : conversion.has(' ') ? " " : "");
            yield Long.toUnsignedString(signed < 0 ? -signed : signed);
          }
        };
    boolean fillsWidth = precision < 0 && conversion.has('0') && !conversion.has('-');
    int least = fillsWidth ? width - (out.length() - start) : precision;
    out.repeat('0', Math.max(0, least - digits.length())).append(digits);
  }
}
