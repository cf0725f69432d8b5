package dev.unspool.perfdata.trace;

import dev.unspool.base.Malformed;
import dev.unspool.perfdata.trace.Term.Constant;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.LongBinaryOperator;

/** Parses the arguments of a {@code print fmt}, which are C after the preprocessor. */
final class TermParser {
  // These keep parsing and evaluation within the stack. Real formats stay below a quarter of each.
  private static final int MAX_NESTING = 250;
  private static final int MAX_OPERATIONS = 2000;

  /** The binary operators, from the loosest to the tightest. */
  private static final List<String> LEVELS =
      List.of(
          " || ",
          " && ",
          " | ",
          " ^ ",
          " & ",
          " == != ",
          " < <= > >= ",
          " << >> ",
          " + - ",
          " * / % ");

  private static final ByteBuffer NO_SAMPLE = ByteBuffer.allocate(0);
  private static final Constant ZERO = new Constant(0, true);

  private final Tokens tokens;
  private final Map<String, Slot> slots;
  private int nesting;
  private int operations;

  TermParser(String source, Map<String, Slot> slots) {
    this.tokens = new Tokens(source);
    this.slots = slots;
  }

  /** The format string, then the values for it. */
  List<Term> arguments() {
    return list("");
  }

  /** The size of a C type whose name tells it, or else 0. */
  static int sizeOf(String type, int longSize) {
    String words = " " + type.replace("__", "").replace("_t", "") + " ";
    for (int size = 1; size <= 8; size *= 2) {
      if (words.matches(".* (u|s|le|be|u?int)" + 8 * size + " .*")) {
        return size;
      }
    }
    if (words.contains("*") || words.contains(" long ")) {
      return words.contains("long long") ? 8 : longSize;
    } else if (words.contains(" char ") || words.contains(" short ")) {
      return words.contains(" char ") ? 1 : 2;
    }
    return words.contains(" int ") || words.contains(" unsigned ") ? 4 : 0;
  }

  /** Braces only group, so a table's rows come out as one run of values and names. */
  private List<Term> list(String end) {
    List<Term> terms = new ArrayList<>();
    descend();
    while (!tokens.accept(end)) {
      if (tokens.accept("{")) {
        terms.addAll(list("}"));
      } else {
        terms.add(conditional());
      }
      if (!tokens.peek(0).equals(end)) {
        tokens.expect(",");
      }
    }
    nesting--;
    return terms;
  }

  private void descend() {
    if (++nesting > MAX_NESTING) {
      throw new Malformed("a format is nested too deeply");
    }
  }

  private Term conditional() {
    descend();
    Term term = binary(0);
    if (tokens.accept("?")) {
      Term ifTrue = conditional();
      tokens.expect(":");
      Term ifFalse = conditional();
      term =
          term instanceof Constant(long value, boolean isKnown) && isKnown
              ? value != 0 ? ifTrue : ifFalse
              : new Term.Choice(term, ifTrue, ifFalse);
    }
    nesting--;
    return term;
  }

  private Term binary(int loosest) {
    Term left = unary();
    for (int level; (level = levelOf(tokens.peek(0))) >= loosest; ) {
      left = apply(left, tokens.take(), binary(level + 1));
    }
    return left;
  }

  private static int levelOf(String token) {
    int level = LEVELS.size() - 1;
    while (level >= 0 && !LEVELS.get(level).contains(" " + token + " ")) {
      level--;
    }
    return level;
  }

  private Term apply(Term left, String token, Term right) {
    boolean isUnsigned = left.isUnsignedLong() || right.isUnsignedLong();
    return combine(left, operator(token, isUnsigned), right, isUnsigned);
  }

  private static LongBinaryOperator operator(String token, boolean isUnsigned) {
    long bias = isUnsigned ? Long.MIN_VALUE : 0; // turns the unsigned order into the signed one
    return switch (token) {
      case "||" -> (a, b) -> a != 0 || b != 0 ? 1 : 0;
      case "&&" -> (a, b) -> a != 0 && b != 0 ? 1 : 0;
      case "|" -> (a, b) -> a | b;
      case "^" -> (a, b) -> a ^ b;
      case "&" -> (a, b) -> a & b;
      case "==" -> (a, b) -> a == b ? 1 : 0;
      case "!=" -> (a, b) -> a != b ? 1 : 0;
      case "<" -> (a, b) -> a + bias < b + bias ? 1 : 0;
      case "<=" -> (a, b) -> a + bias <= b + bias ? 1 : 0;
      case ">" -> (a, b) -> a + bias > b + bias ? 1 : 0;
      case ">=" -> (a, b) -> a + bias >= b + bias ? 1 : 0;
      case "<<" -> (a, b) -> a << b;
      case ">>" -> (a, b) -> isUnsigned ? a >>> b : a >> b;
      case "+" -> (a, b) -> a + b;
      case "-" -> (a, b) -> a - b;
      case "*" -> (a, b) -> a * b;
      case "/" -> (a, b) -> b == 0 ? 0 : isUnsigned ? Long.divideUnsigned(a, b) : a / b;
      default -> (a, b) -> b == 0 ? 0 : isUnsigned ? Long.remainderUnsigned(a, b) : a % b;
    };
  }

  private Term combine(Term left, LongBinaryOperator operator, Term right, boolean isUnsigned) {
    Term term = new Term.Operation(left, operator, right, isUnsigned);
    if (left instanceof Constant a && right instanceof Constant b) {
      return new Constant(term.number(NO_SAMPLE), a.isKnown() && b.isKnown());
    } else if (++operations > MAX_OPERATIONS) {
      throw new Malformed("a format has too many operations");
    }
    return term;
  }

  private Term unary() {
    descend();
    String token = tokens.take();
    Term term =
        switch (token) {
          case "+", "&" -> unary(); // a field stands for its own address too
          case "-" -> apply(ZERO, "-", unary());
          case "!" -> apply(ZERO, "==", unary());
          case "~" -> apply(new Constant(-1, true), "^", unary());
          case "(" -> isCast() ? cast() : indexed(grouped());
          default -> indexed(primary(token));
        };
    nesting--;
    return term;
  }

  /** A type's name cannot be told from a constant's but by what follows the parenthesis. */
  private boolean isCast() {
    int length = 0;
    while (Tokens.isName(tokens.peek(length)) || (length > 0 && tokens.peek(length).equals("*"))) {
      length++;
    }
    String next = tokens.peek(length + 1);
    if (length == 0 || !tokens.peek(length).equals(")") || next.isEmpty()) {
      return false;
    }
    boolean startsOperand = next.equals("(") || next.equals("~") || next.equals("!");
    return length > 1
        || sizeOf(tokens.peek(0), 8) > 0
        || startsOperand
        || Character.isJavaIdentifierPart(next.charAt(0));
  }

  private Term cast() {
    StringBuilder words = new StringBuilder();
    while (!tokens.accept(")")) {
      words.append(tokens.take()).append(' ');
    }
    String type = words.toString();
    int size = sizeOf(type, 8);
    boolean isSigned = !type.matches("(const )?_*(u|le|be).*");
    Term value = unary();
    return size == 0 || type.contains("*")
        ? value
        : combine(
            ZERO, (_, wide) -> Term.narrow(wide, size, isSigned), value, size == 8 && !isSigned);
  }

  private Term grouped() {
    if (tokens.peek(0).equals("REC") && tokens.peek(1).equals(")")) {
      tokens.expect("REC");
      tokens.expect(")");
      return primary("REC");
    }
    Term term = conditional();
    tokens.expect(")");
    return term;
  }

  private Term indexed(Term term) {
    if (term instanceof Slot array && tokens.accept("[")) {
      Term index = conditional();
      tokens.expect("]");
      return raw -> array.item(raw, index.number(raw));
    }
    return term;
  }

  private Term primary(String token) {
    if (token.startsWith("\"")) {
      StringBuilder text = new StringBuilder(token.substring(1));
      while (tokens.peek(0).startsWith("\"")) {
        text.append(tokens.take().substring(1));
      }
      return new Term.Literal(text.toString());
    } else if (token.startsWith("'") && token.length() == 2) {
      return new Constant(token.charAt(1), true);
    } else if (!Tokens.isName(token)) {
      return new Constant(Tokens.number(token), true);
    } else if (token.equals("REC")) {
      tokens.expect("->");
      return slot(tokens.take());
    } else if (tokens.accept("(")) {
      return call(token);
    }
    return new Constant(
        token.equals("true") ? 1 : 0, token.equals("true") || token.equals("false"));
  }

  private Term call(String function) {
    if (function.equals("sizeof")) {
      StringBuilder type = new StringBuilder();
      while (Tokens.isName(tokens.peek(0))) {
        type.append(tokens.take()).append(' ');
      }
      tokens.expect(")");
      int size = sizeOf(type.toString(), 8);
      return new Constant(size, size > 0);
    } else if (function.startsWith("__get_")) {
      Slot array = slot(tokens.take());
      tokens.expect(")");
      return Macros.getter(function, array);
    }
    return Macros.call(function, list(")"));
  }

  private Slot slot(String name) {
    Slot slot = slots.get(name);
    if (slot == null) {
      throw new Malformed("a format prints the unknown field " + name);
    }
    return slot;
  }
}
