package dev.unspool.symbol.demangle.itanium;

import org.jspecify.annotations.Nullable;

/** The nodes that names are made of. */
final class NameNodes {
  private NameNodes() {}

  /** {@code scope::name}, where the scope is a namespace, a class or a function. */
  static final class Scoped extends Node {
    private final Node scope;
    private final Node name;

    // Found at once, since substitutions can chain names deeper than the stack.
    private final Node lastName;
    private final @Nullable ArgumentList templateArguments;

    Scoped(Node scope, Node name) {
      this.scope = scope;
      this.name = name;
      this.lastName = name.lastName();
      this.templateArguments = name.templateArguments();
    }

    boolean isLocal() {
      return scope instanceof EncodingNode;
    }

    @Override
    @Nullable Tail print(Printer out) {
      out.add(scope);
      if (!(out.isBrief() && name instanceof Word word && isInlineNamespace(word.text))) {
        out.add("::");
        out.add(name);
      }
      return null;
    }

    /** Mangling does not mark them, so these are the standard libraries' own, all reserved. */
    private static boolean isInlineNamespace(String name) {
      return switch (name) {
        case "__cxx11", "_V2", "__8", "__n4861", "__1", "__2", "__ndk1", "__Cr" -> true;
        default -> false;
      };
    }

    @Override
    boolean isPrimary() {
      return !isLocal();
    }

    @Override
    Node lastName() {
      return lastName;
    }

    @Override
    @Nullable ArgumentList templateArguments() {
      return templateArguments;
    }
  }

  /** {@code name<arguments>}. */
  static final class Templated extends Node {
    private final Node name;
    private final Node lastName;
    private final ArgumentList arguments;

    Templated(Node name, ArgumentList arguments) {
      this.name = name;
      this.lastName = name.lastName();
      this.arguments = arguments;
      if (lastName instanceof Conversion conversion && conversion.arguments == null) {
        conversion.arguments = arguments;
      }
    }

    @Override
    @Nullable Tail print(Printer out) {
      out.add(name);
      if (!out.isBrief()) {
        out.angled(arguments);
      }
      return null;
    }

    @Override
    Node lastName() {
      return lastName;
    }

    @Override
    ArgumentList templateArguments() {
      return arguments;
    }
  }

  /** A name with ABI tags or the module that it is attached to. */
  static final class Tagged extends Node {
    private final Node name;
    private final Node lastName;
    private final String tags;

    Tagged(Node name, String tags) {
      this.name = name;
      this.lastName = name.lastName();
      this.tags = tags;
    }

    @Override
    @Nullable Tail print(Printer out) {
      out.add(name);
      if (!out.isBrief()) {
        out.add(tags);
      }
      return null;
    }

    @Override
    Node lastName() {
      return lastName;
    }
  }

  /** A name whose spelling depends on the style, such as {@code std::string}. */
  static final class Styled extends Node {
    private final String verbose;
    private final String plain;
    private final String brief;
    private final String identifier;

    Styled(String verbose, String plain, String brief, String identifier) {
      this.verbose = verbose;
      this.plain = plain;
      this.brief = brief;
      this.identifier = identifier;
    }

    @Override
    @Nullable Tail print(Printer out) {
      out.add(out.isBrief() ? brief : out.style == Printer.Style.VERBOSE ? verbose : plain);
      return null;
    }

    @Override
    Node lastName() {
      return Word.identifier(identifier);
    }
  }

  /** A constructor or a destructor. */
  static final class Structor extends Node {
    private final boolean destructor;
    private final Node owner;
    private final Node latestIdentifier;

    /** GNU names it after the latest identifier in the symbol, which is not always its class. */
    Structor(boolean destructor, Node owner, Node latestIdentifier) {
      this.destructor = destructor;
      this.owner = owner;
      this.latestIdentifier = latestIdentifier;
    }

    @Override
    @Nullable Tail print(Printer out) {
      if (destructor) {
        out.add('~');
      }
      out.add(out.isBrief() ? owner : latestIdentifier);
      return null;
    }
  }

  /** {@code operator type}. */
  static final class Conversion extends Node {
    private final Node type;

    /** The type may refer to the operator's own template arguments, which follow it. */
    private @Nullable ArgumentList arguments;

    Conversion(Node type) {
      this.type = type;
    }

    @Override
    @Nullable Tail print(Printer out) {
      Printer.Scope outer = out.scope;
      if (arguments != null) {
        out.scope = new Printer.Scope(arguments, outer);
      }
      out.add("operator ");
      out.add(type);
      out.scope = outer;
      return null;
    }
  }

  /** The type of a lambda. */
  static final class Closure extends Node {
    private final ArgumentList head;
    private final ArgumentList parameters;
    private final int number;

    Closure(ArgumentList head, ArgumentList parameters, int number) {
      this.head = head;
      this.parameters = parameters;
      this.number = number;
    }

    @Override
    @Nullable Tail print(Printer out) {
      out.add("{lambda");
      if (!out.isBrief()) {
        ArgumentList outer = out.lambdaHead;
        out.lambdaHead = head;
        if (!head.items.isEmpty()) {
          out.angled(head);
        }
        out.add('(');
        out.add(parameters);
        out.add(')');
        out.lambdaHead = outer;
      }
      out.add("#" + number + "}");
      return null;
    }
  }
}
