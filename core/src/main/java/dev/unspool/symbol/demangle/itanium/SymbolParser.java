package dev.unspool.symbol.demangle.itanium;

import dev.unspool.symbol.demangle.text.Budget;
import dev.unspool.symbol.demangle.text.MangledInput;
import java.util.ArrayList;
import java.util.List;

/** Parses a whole symbol, and holds what the parsers of its parts share. */
final class SymbolParser {
  final MangledInput in;
  final Budget budget = new Budget();
  final List<Node> substitutions = new ArrayList<>();
  final NameParser names;
  final TypeParser types;
  final TemplateParser templates;

  /**
   * After {@code sr}, older GCC writes a class as a type, where the ABI has names up to an {@code
   * E}. Only trying tells which of the two a symbol uses.
   */
  final boolean scopesAreTypes;

  boolean metAmbiguousScope;

  SymbolParser(MangledInput in, boolean scopesAreTypes) {
    this.in = in;
    this.scopesAreTypes = scopesAreTypes;
    this.names = new NameParser(this, in);
    this.types = new TypeParser(this, in);
    this.templates = new TemplateParser(this, in);
  }

  /** Without the signature, what follows the name is not read at all, as in perf. */
  Node symbol(boolean withSignature) {
    if (!withSignature) {
      return startsSpecialName() ? new SpecialNameParser(this).parse() : names.name();
    }
    boolean special = startsSpecialName();
    EncodingNode encoding = encoding();
    if (!special && encoding.signature == null && in.peek() == '.') {
      // GNU refuses a variable with a suffix, so this is LLVM's layout.
      return new Phrase("# (#)", encoding, Word.of(in.rest()));
    }
    Node symbol = encoding;
    while (in.peek() == '.') {
      symbol = new Phrase("# [clone #]", symbol, Word.of(cloneSuffix()));
    }
    if (!in.atEnd()) {
      throw in.malformed();
    }
    return symbol;
  }

  /** A word and any numbers, each after a dot: {@code .isra.0}. */
  private String cloneSuffix() {
    StringBuilder suffix = new StringBuilder();
    do {
      suffix.append(in.next());
      if (!isSuffixCharacter(in.peek())) {
        throw in.malformed();
      }
      while (isSuffixCharacter(in.peek())) {
        suffix.append(in.next());
      }
    } while (in.peek() == '.' && MangledInput.isDigit(in.peek(1)));
    return suffix.toString();
  }

  private static boolean isSuffixCharacter(char c) {
    return MangledInput.isLower(c)
        || MangledInput.isUpper(c)
        || MangledInput.isDigit(c)
        || c == '_';
  }

  EncodingNode encoding() {
    budget.enter();
    EncodingNode encoding =
        startsSpecialName()
            ? new EncodingNode(new SpecialNameParser(this).parse(), null)
            : functionOrObject();
    budget.leave();
    return encoding;
  }

  /** An encoding within another name. */
  EncodingNode innerEncoding() {
    EncodingNode encoding = encoding();
    return encoding.name instanceof NameNodes.Scoped scoped && scoped.isLocal()
        ? encoding.withoutReturnType()
        : encoding;
  }

  private boolean startsSpecialName() {
    return in.peek() == 'T' || in.peek() == 'G';
  }

  private EncodingNode functionOrObject() {
    Node name = names.name();
    String qualifiers = names.memberQualifiers();
    boolean explicitObject = names.hasExplicitObject();
    if (in.atEnd() || in.peek() == 'E' || in.peek() == '.') {
      return new EncodingNode(name, null);
    }
    Node trailer = qualifiers.isEmpty() ? null : Word.of(qualifiers);
    if (in.peek() == 'U' && in.peek(1) == 'a') {
      trailer = new Phrase("##", Word.of(qualifiers), attribute());
    }
    Node returnType = hasReturnType(name) ? types.type() : null;
    ArgumentList parameters = types.parameters();
    if (explicitObject && !parameters.items.isEmpty()) {
      parameters.items.set(0, new Phrase("this #", parameters.items.get(0)));
    }
    if (in.take('Q')) {
      trailer =
          new Phrase(
              "# requires #", trailer == null ? Word.of("") : trailer, templates.constraint());
    }
    return new EncodingNode(name, new TypeNodes.Function(returnType, parameters, trailer));
  }

  /** Clang's {@code enable_if}, which takes part in overloading. */
  private Node attribute() {
    in.take('U', 'a');
    return new Phrase(" [#:#]", Word.of(in.text(in.decimal())), templates.arguments());
  }

  private static boolean hasReturnType(Node name) {
    if (name.templateArguments() == null) {
      return false;
    }
    Node last = name.lastName();
    return !(last instanceof NameNodes.Structor || last instanceof NameNodes.Conversion);
  }

  Node expression() {
    return new ExpressionParser(this).expression();
  }

  /** Makes a node a candidate for later substitutions. */
  Node remember(Node node) {
    substitutions.add(node);
    return node;
  }

  /** {@code _} is 0, {@code 0_} is 1, and so on. */
  int index() {
    int index = in.peek() == '_' ? 0 : in.decimal() + 1;
    in.expect('_');
    return index;
  }

  /** Like {@link #index}, in base 36. */
  int sequenceNumber() {
    if (in.take('_')) {
      return 0;
    }
    int value = 0;
    for (char c = in.next(); c != '_'; c = in.next()) {
      if (!(MangledInput.isDigit(c) || MangledInput.isUpper(c))
          || value >= Integer.MAX_VALUE / 36 - 1) {
        throw in.malformed();
      }
      value = value * 36 + Character.digit(c, 36);
    }
    return value + 1;
  }
}
