package dev.unspool.symbol.demangle.itanium;

import dev.unspool.symbol.demangle.itanium.NameNodes.Scoped;
import dev.unspool.symbol.demangle.itanium.NameNodes.Styled;
import dev.unspool.symbol.demangle.itanium.NameNodes.Tagged;
import dev.unspool.symbol.demangle.itanium.NameNodes.Templated;
import dev.unspool.symbol.demangle.text.MangledInput;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses names and substitutions. */
final class NameParser {
  private static final String ANONYMOUS = "(anonymous namespace)";

  private final SymbolParser parser;
  private final MangledInput in;
  private String memberQualifiers = "";
  private boolean explicitObject;
  private boolean hasModules;

  /** The latest identifier outside template arguments, which names a constructor. */
  @Nullable Node latestIdentifier;

  NameParser(SymbolParser parser, MangledInput in) {
    this.parser = parser;
    this.in = in;
  }

  /** The qualifiers of {@code this} that came with the name just parsed. */
  String memberQualifiers() {
    return memberQualifiers;
  }

  /** Whether the name just parsed is a member's whose first parameter is {@code this}. */
  boolean hasExplicitObject() {
    return explicitObject;
  }

  Node name() {
    parser.budget.enter();
    Node name = in.take('N') ? nested() : in.take('Z') ? local() : unscoped();
    parser.budget.leave();
    return name;
  }

  private Node unscoped() {
    Node name = in.take('S', 't') ? Word.identifier("std") : null;
    boolean substituted = name == null && in.peek() == 'S' && !startsModule();
    name = substituted ? substitution() : unqualified(name);
    if (in.peek() == 'I') {
      name = new Templated(substituted ? name : parser.remember(name), templateArguments());
    }
    memberQualifiers = "";
    explicitObject = false;
    return name;
  }

  private Node nested() {
    boolean explicit = in.take('H');
    String qualifiers = TypeNodes.Qualified.spell(parser.types.qualifiers());
    if (in.peek() == 'R' || in.peek() == 'O') {
      qualifiers += in.next() == 'R' ? " &" : " &&";
    }
    Node name = components(true);
    memberQualifiers = qualifiers;
    explicitObject = explicit;
    return name;
  }

  /** The components of a qualified name, up to and including the {@code E}. */
  Node components(boolean substitutable) {
    Node name = null;
    while (true) {
      char c = in.peek();
      if (name == null && c == 'S' && !startsModule()) {
        name = in.take('S', 't') ? Word.identifier("std") : substitution();
        continue;
      }
      if (name != null && in.take('M')) {
        continue; // A lambda in the initializer of the member just named.
      }
      if (name != null && c == 'I') {
        name = new Templated(name, templateArguments());
      } else if (name == null && c == 'T') {
        name = parser.templates.parameter();
      } else if (name == null && c == 'D' && (in.peek(1) == 'T' || in.peek(1) == 't')) {
        name = parser.types.type();
      } else {
        name = unqualified(name);
      }
      if (in.take('E')) {
        return name;
      }
      if (substitutable) {
        parser.remember(name);
      }
    }
  }

  private ArgumentList templateArguments() {
    return parser.templates.arguments();
  }

  private Node local() {
    Node function = parser.encoding().withoutReturnType();
    in.expect('E');
    Node entity;
    if (in.take('s')) {
      entity = Word.identifier("string literal");
      memberQualifiers = "";
    } else if (in.take('d')) {
      entity = new Scoped(Word.of("{default arg#" + (parser.index() + 1) + "}"), name());
    } else {
      entity = name();
    }
    skipDiscriminator();
    return new Scoped(function, entity);
  }

  /** Tells apart local entities of one name. It is never printed. */
  private void skipDiscriminator() {
    if (in.peek() != '_') {
      return;
    }
    if (in.peek(1) == '_' && MangledInput.isDigit(in.peek(2))) {
      in.take('_', '_');
      if (in.decimal() >= 10) {
        in.expect('_');
      }
    } else if (MangledInput.isDigit(in.peek(1))) {
      in.next();
      in.decimal();
    }
  }

  Node unqualified(@Nullable Node scope) {
    String module = in.peek() == 'W' || in.peek() == 'S' ? attachment() : "";
    boolean friend = scope != null && in.take('F');
    Node name = bareName(scope);
    if (!module.isEmpty()) {
      name = new Tagged(name, "@" + module);
    }
    name = tagged(name);
    if (friend) {
      name = new Tagged(name, "[friend]");
    }
    return scope == null ? name : new Scoped(scope, name);
  }

  private Node bareName(@Nullable Node scope) {
    char c = in.peek();
    if (MangledInput.isDigit(c)) {
      return identifier();
    }
    if (MangledInput.isLower(c)) {
      in.take('o', 'n');
      return operator();
    }
    if (in.take('L')) { // Internal linkage.
      Node name = identifier();
      skipDiscriminator();
      return name;
    }
    if (in.take('U', 'l')) {
      return parser.templates.closure();
    }
    if (in.take('U', 't')) {
      int number = parser.index() + 1;
      String name = "{unnamed type#" + number + "}";
      return new Styled(name, name, "{type#" + number + "}", "{type#" + number + "}");
    }
    if (in.take('D', 'C')) {
      List<Node> bindings = new ArrayList<>();
      do {
        bindings.add(identifier());
      } while (!in.take('E'));
      return new Phrase("[#]", new ArgumentList(bindings));
    }
    if (scope == null || (c != 'C' && c != 'D')) {
      throw in.malformed();
    }
    return structor(scope);
  }

  private Node structor(Node scope) {
    boolean destructor = in.next() == 'D';
    boolean inherited = !destructor && in.take('I');
    char variant = in.next();
    if (variant < '0' || variant > '5') {
      throw in.malformed();
    }
    if (inherited) {
      parser.types.type();
    }
    Node owner = scope.lastName();
    return new NameNodes.Structor(
        destructor, owner, latestIdentifier == null ? owner : latestIdentifier);
  }

  private Node operator() {
    if (in.take('c', 'v')) {
      return new NameNodes.Conversion(parser.types.conversionType());
    }
    if (in.take('l', 'i')) {
      return new Phrase("operator\"\" #", identifier());
    }
    char first = in.next();
    char second = in.next();
    if (first == 'v' && MangledInput.isDigit(second)) {
      return new Phrase("operator #", identifier());
    }
    String symbol = Operators.symbol("" + first + second);
    return Word.of((MangledInput.isLower(symbol.charAt(0)) ? "operator " : "operator") + symbol);
  }

  Node identifier() {
    String text = sourceName();
    Node name =
        text.startsWith("_GLOBAL_") && text.startsWith("N", "_GLOBAL__".length())
            ? new Styled(ANONYMOUS, ANONYMOUS, "{anon}", ANONYMOUS)
            : Word.identifier(text);
    latestIdentifier = name;
    return name;
  }

  private String sourceName() {
    int length = in.decimal();
    if (length == 0) {
      throw in.malformed();
    }
    return in.text(length);
  }

  private Node tagged(Node name) {
    Node tagged = name;
    while (in.take('B')) {
      tagged = new Tagged(tagged, "[abi:" + sourceName() + "]");
    }
    return tagged;
  }

  /** Whether a substitution comes next that stands for a module. */
  boolean startsModule() {
    if (!hasModules || MangledInput.isLower(in.peek(1))) {
      return false;
    }
    int start = in.position();
    boolean module = substitution() instanceof ModuleName;
    in.seek(start);
    return module;
  }

  private String attachment() {
    if (in.peek() != 'S') {
      return module("");
    }
    if (substitution() instanceof ModuleName known) {
      return module(known.text);
    }
    throw in.malformed();
  }

  /** The rest of a module's name. Each of its prefixes is a candidate for substitution. */
  String module(String prefix) {
    String name = prefix;
    while (in.take('W')) {
      name += (in.take('P') ? ":" : name.isEmpty() ? "" : ".") + sourceName();
      parser.budget.write(name.length());
      parser.remember(new ModuleName(name));
      hasModules = true;
    }
    return name;
  }

  Node substitution() {
    in.expect('S');
    if (MangledInput.isLower(in.peek())) {
      Node name = abbreviation(in.next());
      latestIdentifier = name.lastName();
      return in.peek() == 'B' ? parser.remember(tagged(name)) : name;
    }
    int index = parser.sequenceNumber();
    if (index >= parser.substitutions.size()) {
      throw in.malformed();
    }
    return parser.substitutions.get(index);
  }

  private Node abbreviation(char code) {
    return switch (code) {
      case 'a' -> new Scoped(Word.identifier("std"), Word.identifier("allocator"));
      case 'b' -> new Scoped(Word.identifier("std"), Word.identifier("basic_string"));
      case 's' -> instanceForChar("string", ", std::allocator<char> >");
      case 'i' -> instanceForChar("istream", " >");
      case 'o' -> instanceForChar("ostream", " >");
      case 'd' -> instanceForChar("iostream", " >");
      default -> throw in.malformed();
    };
  }

  private Node instanceForChar(String alias, String lastArguments) {
    String template = "basic_" + alias;
    String verbose = "std::" + template + "<char, std::char_traits<char>" + lastArguments;
    boolean beforeStructor =
        (in.peek() == 'C' || in.peek() == 'D') && MangledInput.isDigit(in.peek(1));
    return new Styled(
        verbose, beforeStructor ? verbose : "std::" + alias, "std::" + alias, template);
  }
}
