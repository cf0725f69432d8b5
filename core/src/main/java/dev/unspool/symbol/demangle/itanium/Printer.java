package dev.unspool.symbol.demangle.itanium;

import dev.unspool.symbol.demangle.text.Budget;
import org.jspecify.annotations.Nullable;

/** The text so far, and the context that gives template parameters their meaning. */
final class Printer {
  enum Style {
    /** Spells out {@code std::string} and the streams. */
    VERBOSE,
    PLAIN,
    BRIEF
  }

  /** The arguments of the template whose signature is being printed, and of those around it. */
  record Scope(ArgumentList arguments, @Nullable Scope outer) {}

  final Style style;
  @Nullable Scope scope;

  /** The pack expansion being printed. */
  TemplateNodes.@Nullable Round round;

  /** The parameters that a lambda declares, while its signature is being printed. */
  @Nullable ArgumentList lambdaHead;

  boolean inConstraint;

  private final StringBuilder text = new StringBuilder(128);
  private final Budget budget = new Budget();
  private int droppedCommaAt = -1;

  Printer(Style style) {
    this.style = style;
  }

  boolean isBrief() {
    return style == Style.BRIEF;
  }

  void add(char c) {
    budget.write(1);
    text.append(c);
  }

  void add(String part) {
    budget.write(part.length());
    text.append(part);
  }

  void add(Node node) {
    Tail tail = head(node);
    if (tail != null) {
      add(tail);
    }
  }

  void add(Tail tail) {
    if (tail.kind() == Tail.Kind.ARRAY) {
      add(' ');
    }
    add(tail.text());
  }

  /** Prints a type up to where a declared name would stand, and gives the rest. */
  @Nullable Tail head(Node node) {
    budget.enter();
    Tail tail = node.print(this);
    budget.leave();
    return tail;
  }

  void operand(Node node) {
    if (node.isPrimary()) {
      add(node);
    } else {
      add('(');
      add(node);
      add(')');
    }
  }

  void angled(ArgumentList arguments) {
    add(last() == '<' ? " <" : "<");
    add(arguments);
    // GNU writes "> >", but ">>" where an empty pack stands between the two.
    add(last() == '>' && droppedCommaAt != length() ? " >" : ">");
  }

  int length() {
    return text.length();
  }

  char last() {
    return text.isEmpty() ? ' ' : text.charAt(text.length() - 1);
  }

  /** Takes back the text from a position on. */
  String cut(int start) {
    String part = text.substring(start);
    text.setLength(start);
    if (droppedCommaAt > start) {
      droppedCommaAt = -1;
    }
    return part;
  }

  void dropCommasFrom(int end) {
    if (end < length()) {
      text.setLength(end);
      droppedCommaAt = end;
    }
  }

  @Override
  public String toString() {
    return text.toString();
  }
}
