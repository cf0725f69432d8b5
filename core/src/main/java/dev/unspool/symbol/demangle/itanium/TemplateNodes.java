package dev.unspool.symbol.demangle.itanium;

import dev.unspool.base.Malformed;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The nodes whose text depends on the arguments of the template that they are printed in. */
final class TemplateNodes {
  private TemplateNodes() {}

  /** How far a pack expansion has come. It learns its length from the first pack that it meets. */
  static final class Round {
    private static final int UNKNOWN = -1;

    private int index;
    private int length = UNKNOWN;
  }

  /** A template parameter. A substitution can bring the same node into another template. */
  static final class Parameter extends Node {
    private final int index;
    private Printer.@Nullable Scope firstReferredIn;
    private int activePrints;

    Parameter(int index) {
      this.index = index;
    }

    @Override
    @Nullable Tail print(Printer out) {
      Printer.Scope scope = out.scope;
      activePrints++;
      Tail tail = out.head(resolve(out));
      activePrints--;
      out.scope = scope;
      return tail;
    }

    /**
     * Under a reference, GNU reads a substituted parameter in the template where it first printed
     * it. That can give a parameter the wrong type, but it is the name that perf shows.
     */
    @Nullable Tail printReferred(Printer out, TypeNodes.Reference reference) {
      Printer.Scope scope = out.scope;
      Node argument = resolve(out);
      boolean bound = out.lambdaHead == null && !out.inConstraint && !(argument instanceof Absent);
      if (bound && firstReferredIn == null) {
        firstReferredIn = scope;
      } else if (bound && activePrints == 0) {
        Printer.Scope own = out.scope;
        out.scope = firstReferredIn;
        Node first = resolve(out);
        if (first instanceof Absent) {
          out.scope = own;
        } else {
          argument = first;
        }
      }
      activePrints++;
      Tail tail = reference.printTo(argument, out);
      activePrints--;
      out.scope = scope;
      return tail;
    }

    /** Gives the argument, and moves the printer to the scope in which that was written. */
    Node resolve(Printer out) {
      if (out.lambdaHead != null) {
        List<Node> declared = out.lambdaHead.items;
        return index < declared.size() && declared.get(index) instanceof Declaration declaration
            ? Word.of(declaration.name)
            : Word.of("auto:" + (index + 1));
      }
      if (out.inConstraint) {
        return Word.of(index == 0 ? "T" : "T" + (index - 1));
      }
      Printer.Scope scope = out.scope;
      if (scope == null || index >= scope.arguments().items.size()) {
        throw new Malformed("a template parameter has no argument");
      }
      Node argument = scope.arguments().items.get(index);
      out.scope = scope.outer();
      Round round = out.round;
      if (round == null || !(argument instanceof ArgumentList pack)) {
        return argument;
      }
      if (round.length == Round.UNKNOWN) {
        round.length = pack.items.size();
      }
      return round.index < pack.items.size() ? pack.items.get(round.index) : new Absent();
    }
  }

  /** What a parameter stands for past the end of its pack. */
  private static final class Absent extends Node {
    @Override
    @Nullable Tail print(Printer out) {
      return null;
    }
  }

  /** A template parameter that a lambda declares. The mangling has no name for it. */
  static final class Declaration extends Node {
    final Node kind;
    final String name;

    Declaration(Node kind, String name) {
      this.kind = kind;
      this.name = name;
    }

    @Override
    @Nullable Tail print(Printer out) {
      out.add(kind);
      out.add(" " + name);
      return null;
    }
  }

  /**
   * A requires-clause. It numbers parameters from the outermost template on, whose arguments may
   * not be in the symbol, so they are printed by number, as LLVM does.
   */
  static final class Constraint extends Node {
    private final Node expression;

    Constraint(Node expression) {
      this.expression = expression;
    }

    @Override
    @Nullable Tail print(Printer out) {
      boolean outer = out.inConstraint;
      out.inConstraint = true;
      out.add(expression);
      out.inConstraint = outer;
      return null;
    }
  }

  /** {@code pattern...}: the pattern once for each element of the packs in it. */
  static final class Expansion extends Node {
    private final Node pattern;

    Expansion(Node pattern) {
      this.pattern = pattern;
    }

    @Override
    @Nullable Tail print(Printer out) {
      Round outer = out.round;
      Round round = new Round();
      out.round = round;
      int start = out.length();
      out.add(pattern);
      if (round.length == Round.UNKNOWN) {
        String text = out.cut(start);
        out.add(pattern.isPrimary() ? text + "..." : "(" + text + ")...");
      } else if (round.length == 0) {
        out.cut(start);
      }
      for (round.index = 1; round.index < round.length; round.index++) {
        out.add(", ");
        out.add(pattern);
      }
      out.round = outer;
      return null;
    }
  }

  /** {@code sizeof...}, which GNU prints as its value. */
  static final class PackSize extends Node {
    private final List<Node> items;

    PackSize(List<Node> items) {
      this.items = items;
    }

    @Override
    @Nullable Tail print(Printer out) {
      int size = 0;
      for (Node item : items) {
        size += item instanceof Expansion expansion ? lengthOf(expansion.pattern, out) : 1;
      }
      out.add(Integer.toString(size));
      return null;
    }

    private static int lengthOf(Node pattern, Printer out) {
      Round outer = out.round;
      Round round = new Round();
      out.round = round;
      int start = out.length();
      out.add(pattern);
      out.cut(start);
      out.round = outer;
      return Math.max(round.length, 0);
    }
  }
}
