package dev.unspool.cli.options;

import java.util.List;

/** An option of a command. Each is one constant, which its command asks {@link Arguments} for. */
public final class Option {
  /** In the place of a letter, for an option that has only a long name. */
  public static final char LONG_ONLY = 0;

  /** How it takes a value. */
  public enum Value {
    NONE,
    REQUIRED,
    /** Only glued on, as in {@code -z3} or {@code --switch-output=1G}. */
    GLUED,
    /** Glued on, or else the next word unless that is an option: {@code report -g}. */
    OPTIONAL
  }

  private final char letter;
  private final String name;
  private final Value value;
  private final String valueName;
  private final String help;

  private Option(char letter, String name, Value value, String valueName, String help) {
    this.letter = letter;
    this.name = name;
    this.value = value;
    this.valueName = valueName;
    this.help = help;
  }

  /** A switch. {@code name} may be empty; {@code --no-NAME} turns it off. */
  public static Option flag(char letter, String name, String help) {
    return new Option(letter, name, Value.NONE, "", help);
  }

  public static Option valued(char letter, String name, String valueName, String help) {
    return new Option(letter, name, Value.REQUIRED, valueName, help);
  }

  public static Option maybeGlued(char letter, String name, String valueName, String help) {
    return new Option(letter, name, Value.GLUED, valueName, help);
  }

  public static Option maybeValued(char letter, String name, String valueName, String help) {
    return new Option(letter, name, Value.OPTIONAL, valueName, help);
  }

  Option withLetter(char other) {
    return new Option(other, name, value, valueName, help);
  }

  public char letter() {
    return letter;
  }

  public String name() {
    return name;
  }

  public String help() {
    return help;
  }

  public Value value() {
    return value;
  }

  public String valueName() {
    return valueName;
  }

  /** As in {@code -i} and {@code --input}. */
  public List<String> spellings() {
    return letter == LONG_ONLY || name.isEmpty()
        ? List.of(toString())
        : List.of("-" + letter, "--" + name);
  }

  /** As in {@code -i, --input FILE}. */
  public String synopsis() {
    String names =
        letter == LONG_ONLY
            ? "    --" + name
            : "-" + letter + (name.isEmpty() ? "" : ", --" + name);
    return switch (value) {
      case NONE -> names;
      case REQUIRED -> names + " " + valueName;
      case GLUED -> names + "[=" + valueName + "]";
      case OPTIONAL -> names + " [" + valueName + "]";
    };
  }

  @Override
  public String toString() {
    return name.isEmpty() ? "-" + letter : "--" + name;
  }
}
