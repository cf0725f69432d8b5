package dev.unspool.symbol.demangle.rust;

import dev.unspool.base.Malformed;
import dev.unspool.symbol.demangle.text.MangledInput;
import java.util.ArrayList;
import java.util.List;

/** Identifiers and literals beyond ASCII. */
final class Unicode {
  // Punycode's parameters, from RFC 3492.
  private static final int BASE = 36;
  private static final int T_MIN = 1;
  private static final int T_MAX = 26;
  private static final int SKEW = 38;
  private static final int DAMP = 700;
  private static final int INITIAL_BIAS = 72;
  private static final int INITIAL_POINT = 128;

  /** Decoding is quadratic in the length. */
  private static final int MAX_PUNYCODE_LENGTH = 4096;

  private Unicode() {}

  static boolean isScalar(long point) {
    return point >= 0
        && point <= Character.MAX_CODE_POINT
        && (point < Character.MIN_SURROGATE || point > Character.MAX_SURROGATE);
  }

  /** Decodes Punycode, in which Rust writes an underscore for the hyphen. */
  static String fromPunycode(String encoded) {
    if (encoded.length() > MAX_PUNYCODE_LENGTH) {
      throw new Malformed("an identifier in Punycode is too long");
    }
    int split = encoded.lastIndexOf('_');
    List<Integer> points = new ArrayList<>();
    for (int i = 0; i < split; i++) {
      points.add((int) encoded.charAt(i));
    }
    MangledInput in = new MangledInput(encoded.substring(split + 1), 0);
    long point = INITIAL_POINT;
    long place = 0;
    int bias = INITIAL_BIAS;
    for (boolean first = true; !in.atEnd(); first = false) {
      long delta = delta(in, bias);
      int size = points.size() + 1;
      point += (place + delta) / size;
      place = (place + delta) % size;
      if (!isScalar(point)) {
        throw in.malformed();
      }
      points.add((int) place++, (int) point);
      bias = adapt(delta / (first ? DAMP : 2), size);
    }
    StringBuilder text = new StringBuilder();
    for (int each : points) {
      text.appendCodePoint(each);
    }
    return text.toString();
  }

  private static long delta(MangledInput in, int bias) {
    long delta = 0;
    long weight = 1;
    for (int k = BASE; weight <= Integer.MAX_VALUE; k += BASE) {
      char c = in.next();
      if (!MangledInput.isLower(c) && !MangledInput.isDigit(c)) {
        break;
      }
      int digit = MangledInput.isLower(c) ? c - 'a' : c - '0' + 26;
      delta += digit * weight;
      int threshold = Math.clamp((long) k - bias, T_MIN, T_MAX);
      if (digit < threshold) {
        return delta;
      }
      weight *= BASE - threshold;
    }
    throw in.malformed();
  }

  private static int adapt(long damped, int size) {
    long delta = damped + damped / size;
    int k = 0;
    for (; delta > (BASE - T_MIN) * T_MAX / 2; k += BASE) {
      delta /= BASE - T_MIN;
    }
    return k + (int) ((BASE - T_MIN + 1) * delta / (delta + SKEW));
  }

  /** A character or string literal as Rust would write it. */
  static String quoted(String text, char quote) {
    StringBuilder out = new StringBuilder().append(quote);
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      int escape = "\0\t\r\n\\".indexOf(c);
      if (escape >= 0) {
        out.append('\\').append("0trn\\".charAt(escape));
      } else if (c == quote) {
        out.append('\\').append(c);
      } else if (Character.isISOControl(c)) {
        out.append("\\u{").append(Integer.toHexString(c)).append('}');
      } else {
        out.append(c);
      }
    }
    return out.append(quote).toString();
  }
}
