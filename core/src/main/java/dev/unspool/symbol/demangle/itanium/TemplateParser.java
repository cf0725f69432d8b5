package dev.unspool.symbol.demangle.itanium;

import dev.unspool.symbol.demangle.itanium.TemplateNodes.Declaration;
import dev.unspool.symbol.demangle.text.MangledInput;
import java.util.ArrayList;
import java.util.List;

/** Parses template arguments and parameters, constraints, and the signatures of lambdas. */
final class TemplateParser {
  private final SymbolParser parser;
  private final MangledInput in;

  TemplateParser(SymbolParser parser, MangledInput in) {
    this.parser = parser;
    this.in = in;
  }

  ArgumentList arguments() {
    in.expect('I');
    return argumentsToEnd();
  }

  /** Arguments up to and including an {@code E}. */
  ArgumentList argumentsToEnd() {
    Node latestIdentifier = parser.names.latestIdentifier;
    boolean inConversion = parser.types.inConversion;
    parser.types.inConversion = false;
    List<Node> arguments = new ArrayList<>();
    while (!in.take('E')) {
      if (in.take('Q')) {
        constraint();
      } else {
        arguments.add(argument());
      }
    }
    parser.types.inConversion = inConversion;
    parser.names.latestIdentifier = latestIdentifier;
    return new ArgumentList(arguments);
  }

  Node argument() {
    parser.budget.enter();
    if (startsDeclaration()) {
      declaration(0); // It tells overloads apart, and is not printed.
    }
    Node argument;
    if (in.take('X')) {
      argument = parser.expression();
      in.expect('E');
    } else if (in.take('J') || in.take('I')) { // GCC once wrote packs with an I.
      argument = argumentsToEnd();
    } else {
      argument = in.peek() == 'L' ? parser.expression() : parser.types.type();
    }
    parser.budget.leave();
    return argument;
  }

  Node parameter() {
    in.expect('T');
    if (in.take('L')) {
      // A parameter of an inner template, whose arguments the symbol does not hold.
      int level = in.decimal();
      in.expect('_');
      int index = parser.index();
      return Word.of("TL" + level + "_" + (index == 0 ? "" : Integer.toString(index - 1)));
    }
    return new TemplateNodes.Parameter(parser.index());
  }

  /** The expression of a requires-clause. */
  Node constraint() {
    return new TemplateNodes.Constraint(parser.expression());
  }

  /** The type of a lambda, after its {@code Ul}. */
  Node closure() {
    List<Node> head = new ArrayList<>();
    while (startsDeclaration()) {
      head.add(declaration(head.size()));
    }
    if (in.take('Q')) {
      constraint();
    }
    ArgumentList parameters = parser.types.parameters();
    if (in.take('Q')) {
      constraint();
    }
    in.expect('E');
    return new NameNodes.Closure(new ArgumentList(head), parameters, parser.index() + 1);
  }

  private boolean startsDeclaration() {
    return in.peek() == 'T' && "ykntp".indexOf(in.peek(1)) >= 0;
  }

  private Declaration declaration(int index) {
    parser.budget.enter();
    in.expect('T');
    Declaration declaration =
        switch (in.next()) {
          case 'y' -> new Declaration(Word.of("typename"), "$T" + index);
          case 'k' -> new Declaration(parser.names.name(), "$T" + index);
          case 'n' -> new Declaration(parser.types.type(), "$N" + index);
          case 't' -> new Declaration(templateTemplate(), "$TT" + index);
          case 'p' -> {
            Declaration element = declaration(index);
            yield new Declaration(new Phrase("#...", element.kind), element.name);
          }
          default -> throw in.malformed();
        };
    parser.budget.leave();
    return declaration;
  }

  private Node templateTemplate() {
    List<Node> kinds = new ArrayList<>();
    while (!in.take('E')) {
      if (in.take('Q')) {
        constraint();
      } else {
        kinds.add(declaration(0).kind);
      }
    }
    return new Phrase("template<#> class", new ArgumentList(kinds));
  }
}
