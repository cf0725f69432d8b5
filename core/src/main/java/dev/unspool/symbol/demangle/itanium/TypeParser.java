package dev.unspool.symbol.demangle.itanium;

import dev.unspool.symbol.demangle.itanium.TypeNodes.Marked;
import dev.unspool.symbol.demangle.itanium.TypeNodes.Qualified;
import dev.unspool.symbol.demangle.text.MangledInput;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Parses types. */
final class TypeParser {
  private final SymbolParser parser;
  private final MangledInput in;

  /** In {@code cvT_IiE}, the arguments belong to the operator and not to its type. */
  boolean inConversion;

  TypeParser(SymbolParser parser, MangledInput in) {
    this.parser = parser;
    this.in = in;
  }

  Node type() {
    String builtIn = builtIn(in.peek());
    if (builtIn != null) {
      in.next();
      return Word.of(builtIn);
    }
    parser.budget.enter();
    Node type =
        switch (in.peek()) {
          case 'S' -> substituted();
          case 'T' -> parameter();
          case 'D' -> extended();
          case 'r', 'V', 'K', 'F' -> parser.remember(qualifiedOrFunction());
          case 'P', 'R', 'O', 'C', 'G', 'A', 'M', 'u' -> parser.remember(compound());
          case 'U' ->
              parser.remember(MangledInput.isDigit(in.peek(1)) ? compound() : parser.names.name());
          default -> parser.remember(className());
        };
    parser.budget.leave();
    return type;
  }

  private Node className() {
    if (MangledInput.isLower(in.peek())) {
      throw in.malformed();
    }
    return parser.names.name();
  }

  Node conversionType() {
    boolean outer = inConversion;
    inConversion = true;
    Node type = type();
    inConversion = outer;
    return type;
  }

  private static @Nullable String builtIn(char code) {
    return switch (code) {
      case 'a' -> "signed char";
      case 'b' -> "bool";
      case 'c' -> "char";
      case 'd' -> "double";
      case 'e' -> "long double";
      case 'f' -> "float";
      case 'g' -> "__float128";
      case 'h' -> "unsigned char";
      case 'i' -> "int";
      case 'j' -> "unsigned int";
      case 'l' -> "long";
      case 'm' -> "unsigned long";
      case 'n' -> "__int128";
      case 'o' -> "unsigned __int128";
      case 's' -> "short";
      case 't' -> "unsigned short";
      case 'v' -> "void";
      case 'w' -> "wchar_t";
      case 'x' -> "long long";
      case 'y' -> "unsigned long long";
      case 'z' -> "...";
      default -> null;
    };
  }

  private Node substituted() {
    if (in.peek(1) == 't' || parser.names.startsModule()) {
      return parser.remember(parser.names.name());
    }
    Node type = parser.names.substitution();
    return in.peek() == 'I' ? instanceOf(type) : type;
  }

  private Node parameter() {
    if (in.take('T', 's') || in.take('T', 'u') || in.take('T', 'e')) {
      return parser.remember(parser.names.name()); // After "struct", "union" or "enum".
    }
    Node type = parser.remember(parser.templates.parameter());
    return in.peek() == 'I' && !inConversion ? instanceOf(type) : type;
  }

  private Node instanceOf(Node template) {
    return parser.remember(new NameNodes.Templated(template, parser.templates.arguments()));
  }

  private Node compound() {
    return switch (in.next()) {
      case 'P' -> new Marked(type(), Word.of("*"));
      case 'R' -> new TypeNodes.Reference(type(), false);
      case 'O' -> new TypeNodes.Reference(type(), true);
      case 'C' -> new Marked(type(), Word.of(" _Complex"));
      case 'G' -> new Marked(type(), Word.of(" _Imaginary"));
      case 'M' -> new TypeNodes.MemberPointer(type(), type());
      case 'A' -> {
        Node dimension = in.take('_') ? Word.of("") : dimension();
        yield new TypeNodes.Array(type(), dimension);
      }
      case 'U' -> {
        Node qualifier = vendorName();
        yield new Marked(type(), new Phrase(" #", qualifier));
      }
      default -> vendorName();
    };
  }

  private Node vendorName() {
    Node name = parser.names.identifier();
    return in.peek() == 'I' ? new NameNodes.Templated(name, parser.templates.arguments()) : name;
  }

  private Node dimension() {
    if (MangledInput.isDigit(in.peek())) {
      return Word.of(in.until('_'));
    }
    Node dimension = parser.expression();
    in.expect('_');
    return dimension;
  }

  /** The types whose code starts with {@code D}. */
  private Node extended() {
    if (startsFunction()) {
      return parser.remember(function(0));
    }
    in.next();
    char code = in.next();
    return switch (code) {
      case 'a' -> Word.identifier("auto");
      case 'c' -> Word.identifier("decltype(auto)");
      case 'd' -> Word.of("decimal64");
      case 'e' -> Word.of("decimal128");
      case 'f' -> Word.of("decimal32");
      case 'h' -> Word.of("half");
      case 'i' -> Word.of("char32_t");
      case 's' -> Word.of("char16_t");
      case 'u' -> Word.of("char8_t");
      case 'n' -> Word.of("decltype(nullptr)");
      case 'F' -> sizedFloat();
      case 'B' -> new Phrase("_BitInt(#)", dimension());
      case 'U' -> new Phrase("unsigned _BitInt(#)", dimension());
      case 'k' -> parser.remember(new Phrase("# auto", parser.names.name()));
      case 'K' -> parser.remember(new Phrase("# decltype(auto)", parser.names.name()));
      case 'p' -> parser.remember(new TemplateNodes.Expansion(type()));
      case 't', 'T' -> {
        Node type = new Phrase("decltype (#)", parser.expression());
        in.expect('E');
        yield parser.remember(type);
      }
      case 'v' -> {
        in.take('_');
        Node size = new Phrase(" __vector(#)", dimension());
        yield parser.remember(new Marked(type(), size));
      }
      default -> throw in.malformed();
    };
  }

  private Node sizedFloat() {
    int bits = in.decimal();
    return switch (in.next()) {
      case '_' -> Word.of("_Float" + bits);
      case 'x' -> Word.of("_Float" + bits + "x");
      case 'b' -> Word.of("std::bfloat" + bits + "_t");
      default -> throw in.malformed();
    };
  }

  int qualifiers() {
    return (in.take('r') ? Qualified.RESTRICT : 0)
        | (in.take('V') ? Qualified.VOLATILE : 0)
        | (in.take('K') ? Qualified.CONST : 0);
  }

  private Node qualifiedOrFunction() {
    int qualifiers = qualifiers();
    return startsFunction() ? function(qualifiers) : new Qualified(type(), qualifiers);
  }

  private boolean startsFunction() {
    return in.peek() == 'F' || (in.peek() == 'D' && "oOwx".indexOf(in.peek(1)) >= 0);
  }

  private Node function(int qualifiers) {
    Node exceptions = exceptionSpecification();
    Node safety = Word.of(in.take('D', 'x') ? " transaction_safe" : "");
    in.expect('F');
    in.take('Y'); // extern "C"
    Node returnType = type();
    ArgumentList parameters = parameters();
    String reference = in.take('R') ? " &" : in.take('O') ? " &&" : "";
    in.expect('E');
    Node trailer =
        new Phrase("###", safety, exceptions, Word.of(Qualified.spell(qualifiers) + reference));
    return new TypeNodes.Function(returnType, parameters, trailer);
  }

  private Node exceptionSpecification() {
    Node specification;
    if (in.take('D', 'O')) {
      specification = new Phrase(" noexcept(#)", parser.expression());
    } else if (in.take('D', 'w')) {
      specification = new Phrase(" throw(#)", parameters());
    } else {
      return Word.of(in.take('D', 'o') ? " noexcept" : "");
    }
    in.expect('E');
    return specification;
  }

  /** One type or more, where a lone {@code void} means none. */
  ArgumentList parameters() {
    List<Node> types = new ArrayList<>();
    do {
      types.add(type());
    } while (!endsParameters());
    if (types.size() == 1 && Word.is(types.get(0), "void")) {
      types.clear();
    }
    return new ArgumentList(types);
  }

  private boolean endsParameters() {
    return switch (in.peek()) {
      case MangledInput.END, 'E', '.', 'Q' -> true;
      case 'R', 'O' -> in.peek(1) == 'E';
      default -> false;
    };
  }
}
