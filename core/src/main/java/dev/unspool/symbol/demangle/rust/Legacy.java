package dev.unspool.symbol.demangle.rust;

import dev.unspool.symbol.demangle.text.MangledInput;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** The legacy mangling: a C++ nested name whose components hold escaped Rust, then a hash. */
final class Legacy {
  private static final int NO_ESCAPE = -1;
  private static final int MAX_HEX_DIGITS = 6;

  private Legacy() {}

  static String path(MangledInput in, boolean brief) {
    List<String> components = new ArrayList<>();
    while (!in.take('E')) {
      components.add(unescape(in.text(in.decimal())));
    }
    if (components.size() < 2) {
      throw in.malformed();
    }
    components.removeLast(); // The hash.
    return brief ? brief(components) : String.join("::", components);
  }

  private static String unescape(String component) {
    StringBuilder out = new StringBuilder(component.length());
    int i = component.startsWith("_$") ? 1 : 0;
    while (i < component.length()) {
      char c = component.charAt(i);
      if (c == '$') {
        int end = component.indexOf('$', i + 1);
        int point = end < 0 ? NO_ESCAPE : escaped(component.substring(i + 1, end));
        if (point == NO_ESCAPE) {
          return out.append(component, i, component.length()).toString();
        }
        out.appendCodePoint(point);
        i = end + 1;
      } else if (c == '.' && component.startsWith("..", i)) {
        out.append("::");
        i += 2;
      } else {
        out.append(c);
        i++;
      }
    }
    return out.toString();
  }

  private static int escaped(String code) {
    return switch (code) {
      case "SP" -> '@';
      case "BP" -> '*';
      case "RF" -> '&';
      case "LT" -> '<';
      case "GT" -> '>';
      case "LP" -> '(';
      case "RP" -> ')';
      case "C" -> ',';
      default -> code.startsWith("u") ? codePoint(code.substring(1)) : NO_ESCAPE;
    };
  }

  private static int codePoint(String hex) {
    if (hex.length() > MAX_HEX_DIGITS || !Rust.isHex(hex, 0, hex.length())) {
      return NO_ESCAPE;
    }
    int point = HexFormat.fromHexDigits(hex);
    return Unicode.isScalar(point) && !Character.isISOControl(point) ? point : NO_ESCAPE;
  }

  private static String brief(List<String> components) {
    List<String> path = new ArrayList<>();
    for (String component : components) {
      if (component.startsWith("<") && component.endsWith(">")) {
        path.clear(); // The type says more than the module that its impl is in.
        path.add(implementer(withoutGenerics(component.substring(1, component.length() - 1))));
      } else {
        path.add(component.equals("{{closure}}") ? "{closure}" : withoutGenerics(component));
      }
    }
    return String.join("::", path);
  }

  /** From {@code Type as Trait}, {@code impl Trait for Type} or {@code impl Type}. */
  private static String implementer(String header) {
    String type = header;
    String trait = "";
    if (header.startsWith("impl ")) {
      int split = header.indexOf(" for ", "impl ".length());
      type = header.substring(split < 0 ? "impl ".length() : split + " for ".length());
      trait = split < 0 ? "" : header.substring("impl ".length(), split);
    } else if (header.contains(" as ")) {
      int split = header.lastIndexOf(" as ");
      type = header.substring(0, split);
      trait = header.substring(split + " as ".length());
    }
    if (type.contains("::") && Character.isLetter(type.charAt(0)) && type.indexOf(' ') < 0) {
      return type;
    }
    return trait.isEmpty() ? "<" + type + ">" : "<" + type + " as " + trait + ">";
  }

  /** Drops each bracketed list that follows an identifier. An arrow is mangled as {@code .>}. */
  private static String withoutGenerics(String text) {
    StringBuilder out = new StringBuilder(text.length());
    int depth = 0;
    char previous = ' ';
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == '<' && (depth > 0 || Character.isJavaIdentifierPart(previous))) {
        depth++;
      } else if (depth == 0) {
        out.append(c);
      } else if (c == '>' && previous != '.') {
        depth--;
      }
      previous = c;
    }
    return out.toString();
  }
}
