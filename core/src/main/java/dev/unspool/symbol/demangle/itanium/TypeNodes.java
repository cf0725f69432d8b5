package dev.unspool.symbol.demangle.itanium;

import dev.unspool.symbol.demangle.itanium.Tail.Kind;
import org.jspecify.annotations.Nullable;

/** The nodes of compound types, which C++ writes inside out. */
final class TypeNodes {
  private TypeNodes() {}

  /** Opens the parenthesis that binds a pointer or reference tighter than a tail. */
  private static @Nullable Tail enclose(Printer out, @Nullable Tail tail, boolean spaced) {
    if (tail == null || tail.kind() == Kind.ENCLOSED) {
      return tail;
    }
    if (tail.kind() == Kind.ARRAY) {
      out.add(" (");
      return new Tail(Kind.ENCLOSED, ") " + tail.text());
    }
    char last = out.last();
    out.add(last != ' ' && (spaced || (last != '(' && last != '*')) ? " (" : "(");
    return new Tail(Kind.ENCLOSED, ")" + tail.text());
  }

  /** A type with a mark after it: a pointer, {@code _Complex}, a vendor's qualifier. */
  static final class Marked extends Node {
    private final Node type;
    private final Node mark;

    Marked(Node type, Node mark) {
      this.type = type;
      this.mark = mark;
    }

    @Override
    @Nullable Tail print(Printer out) {
      Tail tail = enclose(out, out.head(type), false);
      out.add(mark);
      return tail;
    }
  }

  static final class MemberPointer extends Node {
    private final Node owner;
    private final Node member;

    MemberPointer(Node owner, Node member) {
      this.owner = owner;
      this.member = member;
    }

    @Override
    @Nullable Tail print(Printer out) {
      Tail tail = enclose(out, out.head(member), true);
      if (out.last() != '(') {
        out.add(' ');
      }
      out.add(owner);
      out.add("::*");
      return tail;
    }
  }

  static final class Reference extends Node {
    private final Node type;
    private final boolean rvalue;

    Reference(Node type, boolean rvalue) {
      this.type = type;
      this.rvalue = rvalue;
    }

    @Override
    @Nullable Tail print(Printer out) {
      return type instanceof TemplateNodes.Parameter parameter
          ? parameter.printReferred(out, this)
          : printTo(type, out);
    }

    /** A reference to a reference collapses into one. */
    @Nullable Tail printTo(Node referred, Printer out) {
      Node target = referred;
      boolean collapsedRvalue = rvalue;
      if (target instanceof Reference inner) {
        collapsedRvalue &= inner.rvalue;
        target = inner.type;
      }
      Tail tail = enclose(out, out.head(target), false);
      out.add(collapsedRvalue ? "&&" : "&");
      return tail;
    }
  }

  static final class Qualified extends Node {
    static final int CONST = 1;
    static final int VOLATILE = 2;
    static final int RESTRICT = 4;

    private final Node type;
    private final int qualifiers;

    Qualified(Node type, int qualifiers) {
      this.type = type;
      this.qualifiers = qualifiers;
    }

    static String spell(int qualifiers) {
      if (qualifiers <= CONST) {
        return qualifiers == CONST ? " const" : "";
      }
      return spell(qualifiers & CONST)
          + ((qualifiers & VOLATILE) != 0 ? " volatile" : "")
          + ((qualifiers & RESTRICT) != 0 ? " restrict" : "");
    }

    @Override
    @Nullable Tail print(Printer out) {
      Printer.Scope scope = out.scope;
      Node target =
          type instanceof TemplateNodes.Parameter parameter ? parameter.resolve(out) : type;
      Tail tail = out.head(without(qualifiers, target));
      if (tail != null && tail.kind() == Kind.FUNCTION) {
        tail = enclose(out, tail, true);
      }
      out.add(spell(qualifiers));
      out.scope = scope;
      return tail;
    }

    /** A template argument may be const already. */
    private static Node without(int qualifiers, Node type) {
      if (type instanceof Array array && array.element instanceof Qualified) {
        return new Array(without(qualifiers, array.element), array.dimension);
      }
      if (type instanceof Qualified inner) {
        int left = inner.qualifiers & ~qualifiers;
        return left == 0 ? inner.type : new Qualified(inner.type, left);
      }
      return type;
    }
  }

  static final class Array extends Node {
    private final Node element;
    private final Node dimension;

    Array(Node element, Node dimension) {
      this.element = element;
      this.dimension = dimension;
    }

    @Override
    Tail print(Printer out) {
      Tail inner = out.head(element);
      int start = out.length();
      out.add('[');
      out.add(dimension);
      out.add(']');
      if (inner != null) {
        out.add(inner.text());
      }
      return new Tail(Kind.ARRAY, out.cut(start));
    }
  }

  static final class Function extends Node {
    private final @Nullable Node returnType;
    private final ArgumentList parameters;

    /** What follows the parameters: qualifiers, an exception specification, a constraint. */
    final @Nullable Node trailer;

    Function(@Nullable Node returnType, ArgumentList parameters, @Nullable Node trailer) {
      this.returnType = returnType;
      this.parameters = parameters;
      this.trailer = trailer;
    }

    Function withoutReturnType() {
      return new Function(null, parameters, trailer);
    }

    @Override
    Tail print(Printer out) {
      Tail returned = printReturnType(out);
      int start = out.length();
      printParameters(out, returned);
      return new Tail(Kind.FUNCTION, out.cut(start));
    }

    @Nullable Tail printReturnType(Printer out) {
      if (returnType == null) {
        return null;
      }
      Tail tail = out.head(returnType);
      if (tail == null) {
        out.add(' ');
      }
      return tail != null && tail.kind() == Kind.ARRAY ? enclose(out, tail, true) : tail;
    }

    void printParameters(Printer out, @Nullable Tail returned) {
      out.add('(');
      out.add(parameters);
      out.add(')');
      if (trailer != null) {
        out.add(trailer);
      }
      if (returned != null) {
        out.add(returned);
      }
    }
  }
}
