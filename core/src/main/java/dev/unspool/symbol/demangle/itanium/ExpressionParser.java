package dev.unspool.symbol.demangle.itanium;

import dev.unspool.symbol.demangle.text.MangledInput;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses the expressions in template arguments, {@code decltype} and constraints. */
final class ExpressionParser {
  private final SymbolParser parser;
  private final MangledInput in;

  ExpressionParser(SymbolParser parser) {
    this.parser = parser;
    this.in = parser.in;
  }

  Node expression() {
    parser.budget.enter();
    Node expression;
    if (in.take('L')) {
      expression = literal();
    } else if (in.peek() == 'T') {
      expression = withArguments(parser.templates.parameter());
    } else if (MangledInput.isDigit(in.peek()) || startsWith('o', 'n') || startsWith('d', 'n')) {
      expression = unresolvedName(null);
    } else if (in.take('u')) {
      expression = new Phrase("#(#)", parser.names.identifier(), parser.templates.argumentsToEnd());
    } else {
      expression = operation(in.text(2));
    }
    parser.budget.leave();
    return expression;
  }

  private boolean startsWith(char first, char second) {
    return in.peek() == first && in.peek(1) == second;
  }

  private Node operation(String code) {
    return switch (code) {
      case "sr" -> unresolvedName(unresolvedScope());
      case "gs" -> new Phrase("::#", expression());
      case "fp" -> functionParameter();
      case "fL" -> MangledInput.isDigit(in.peek()) ? outerFunctionParameter() : fold(code);
      case "fl", "fr", "fR" -> fold(code);
      case "sp" -> new TemplateNodes.Expansion(expression());
      case "sZ" -> new TemplateNodes.PackSize(List.of(new TemplateNodes.Expansion(expression())));
      case "sP" -> new TemplateNodes.PackSize(parser.templates.argumentsToEnd().items);
      case "cl" -> new Phrase("@(#)", callee(expression()), expressionsUntil('E'));
      case "cv" -> new Phrase("(#)@", type(), in.take('_') ? expressionsUntil('E') : expression());
      case "il" -> new Phrase("{#}", expressionsUntil('E'));
      case "tl" -> new Phrase("#{#}", type(), expressionsUntil('E'));
      case "di" -> designated(new Phrase(".#", parser.names.identifier()));
      case "dx" -> designated(new Phrase("[#]", expression()));
      case "dX" -> designated(new Phrase("[# ... #]", expression(), expression()));
      case "sc" -> new Phrase("static_cast<#>(#)", type(), expression());
      case "dc" -> new Phrase("dynamic_cast<#>(#)", type(), expression());
      case "cc" -> new Phrase("const_cast<#>(#)", type(), expression());
      case "rc" -> new Phrase("reinterpret_cast<#>(#)", type(), expression());
      case "st" -> new Phrase("sizeof (#)", type());
      case "sz" -> new Phrase("sizeof @", expression());
      case "at" -> new Phrase("alignof (#)", type());
      case "az" -> new Phrase("alignof @", expression());
      case "ti" -> new Phrase("typeid (#)", type());
      case "te" -> new Phrase("typeid (#)", expression());
      case "nx" -> new Phrase("noexcept (#)", expression());
      case "tw" -> new Phrase("throw @", expression());
      case "tr" -> Word.of("throw");
      case "nw", "na" -> allocation();
      case "dl", "da", "aw" -> new Phrase(Operators.symbol(code) + " @", expression());
      case "dt" -> new Phrase("@.@", expression(), expression());
      case "ix" -> new Phrase("@[#]", expression(), expression());
      case "qu" -> new Phrase("@?@ : @", expression(), expression(), expression());
      case "gt" -> new Phrase("(@>@)", expression(), expression());
      case "ad" -> new Phrase("&@", addressed(expression()));
      case "pp", "mm" -> {
        String symbol = Operators.symbol(code);
        yield new Phrase(in.take('_') ? symbol + "@" : "@" + symbol, expression());
      }
      case "so" -> subobject();
      case "mc" -> memberPointerConversion();
      case "rq" -> new Phrase("requires {# }", requirements());
      case "rQ" -> new Phrase("requires (#) {# }", requirementParameters(), requirements());
      default ->
          Operators.isPrefix(code)
              ? new Phrase(Operators.symbol(code) + "@", expression())
              : new Phrase("@" + Operators.symbol(code) + "@", expression(), expression());
    };
  }

  private Node type() {
    return parser.types.type();
  }

  private ArgumentList expressionsUntil(char terminator) {
    List<Node> expressions = new ArrayList<>();
    while (!in.take(terminator)) {
      expressions.add(expression());
    }
    return new ArgumentList(expressions);
  }

  private Node literal() {
    if (in.take('_', 'Z') || in.take('Z')) {
      Node entity = parser.innerEncoding();
      in.expect('E');
      return entity;
    }
    char code = in.peek();
    Node type = type();
    String sign = in.take('n') ? "-" : "";
    String digits = in.until('E');
    if (digits.isEmpty()) {
      return type; // nullptr, a string or a lambda.
    }
    String value = sign + digits;
    return switch (code) {
      case 'i' -> Word.of(value);
      case 'j' -> Word.of(value + "u");
      case 'l' -> Word.of(value + "l");
      case 'm' -> Word.of(value + "ul");
      case 'x' -> Word.of(value + "ll");
      case 'y' -> Word.of(value + "ull");
      case 'f', 'd', 'e', 'g' -> new Phrase("(#)#[#]", type, Word.of(sign), Word.of(digits));
      default ->
          code == 'b' && (value.equals("0") || value.equals("1"))
              ? Word.of(value.equals("1") ? "true" : "false")
              : new Phrase("(#)#", type, Word.of(value));
    };
  }

  private Node unresolvedScope() {
    if (MangledInput.isDigit(in.peek()) && !parser.scopesAreTypes) {
      parser.metAmbiguousScope = true;
      return parser.names.components(false);
    }
    return type();
  }

  private Node unresolvedName(@Nullable Node scope) {
    if (!in.take('d', 'n')) {
      return withArguments(parser.names.unqualified(scope));
    }
    Node destroyed =
        MangledInput.isDigit(in.peek()) ? withArguments(parser.names.identifier()) : type();
    Node destructor = new Phrase("~#", destroyed);
    return scope == null ? destructor : new NameNodes.Scoped(scope, destructor);
  }

  private Node withArguments(Node name) {
    return in.peek() == 'I' ? new NameNodes.Templated(name, parser.templates.arguments()) : name;
  }

  private Node outerFunctionParameter() {
    in.decimal();
    in.expect('p');
    return functionParameter();
  }

  private Node functionParameter() {
    if (in.take('T')) {
      return Word.identifier("this");
    }
    parser.types.qualifiers();
    return Word.identifier("{parm#" + (parser.index() + 1) + "}");
  }

  private Node fold(String code) {
    String symbol = Operators.symbol(in.text(2));
    return switch (code) {
      case "fl" -> new Phrase("(..." + symbol + "@)", expression());
      case "fr" -> new Phrase("(@" + symbol + "...)", expression());
      default -> new Phrase("(@" + symbol + "..." + symbol + "@)", expression(), expression());
    };
  }

  /** A function that is called is printed without its signature. */
  private static Node callee(Node function) {
    if (!(function instanceof EncodingNode encoding) || encoding.signature == null) {
      return function;
    }
    Node trailer = encoding.signature.trailer;
    return trailer == null ? encoding.name : new Phrase("##", encoding.name, trailer);
  }

  /** GNU leaves out the signature of a plain member only: {@code &A::f}, but {@code &(f())}. */
  private static Node addressed(Node operand) {
    return operand instanceof EncodingNode encoding
            && encoding.name instanceof NameNodes.Scoped scoped
            && !scoped.isLocal()
            && (encoding.signature == null || encoding.signature.trailer == null)
        ? scoped
        : operand;
  }

  private Node designated(Node designator) {
    boolean chained = startsWith('d', 'i') || startsWith('d', 'x') || startsWith('d', 'X');
    return new Phrase(chained ? "##" : "#=@", designator, expression());
  }

  private Node allocation() {
    ArgumentList placement = expressionsUntil('_');
    Node allocation =
        placement.items.isEmpty()
            ? new Phrase("new #", type())
            : new Phrase("new (#) #", placement, type());
    if (in.take('E')) {
      return allocation;
    }
    return new Phrase("#@", allocation, in.take('p', 'i') ? expressionsUntil('E') : expression());
  }

  private Node subobject() {
    Node type = type();
    Node object = expression();
    String offset = in.until('E').replace('n', '-');
    int end = 0;
    while (end < offset.length() && offset.charAt(end) != '_' && offset.charAt(end) != 'p') {
      end++;
    }
    return new Phrase(
        "#.<# at offset #>", object, type, Word.of(end == 0 ? "0" : offset.substring(0, end)));
  }

  private Node memberPointerConversion() {
    Node conversion = new Phrase("(#)(#)", type(), expression());
    in.until('E'); // The offset.
    return conversion;
  }

  private Node requirementParameters() {
    List<Node> types = new ArrayList<>();
    while (!in.take('_')) {
      types.add(type());
    }
    return new ArgumentList(types);
  }

  private Node requirements() {
    Node requirements = Word.of("");
    do {
      requirements = new Phrase("# #;", requirements, requirement());
    } while (!in.take('E'));
    return requirements;
  }

  private Node requirement() {
    if (in.take('T')) {
      return new Phrase("typename #", type());
    }
    if (in.take('Q')) {
      return new Phrase("requires #", expression());
    }
    in.expect('X');
    Node expression = expression();
    String layout = in.take('N') ? "{#} noexcept" : in.peek() == 'R' ? "{#}" : "#";
    return in.take('R')
        ? new Phrase(layout + " -> #", expression, parser.names.name())
        : new Phrase(layout, expression);
  }
}
