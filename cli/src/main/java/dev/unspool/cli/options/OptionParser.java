package dev.unspool.cli.options;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments.Use;
import dev.unspool.cli.options.Option.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Parses one command line. The options end at {@code --} or at the first word that is none. */
public final class OptionParser {
  private final String command;
  private final List<Option> options;
  private final String lacking;
  private final ArrayDeque<String> words;
  private final List<Use> uses = new ArrayList<>();

  /**
   * @param command as a user types it
   * @param lacking perf's options that we do not have, between spaces: they are refused as such,
   *     and never taken for an abbreviation of one of ours
   */
  public OptionParser(String command, List<Option> options, String lacking, List<String> words) {
    this.command = command;
    this.options = options;
    this.lacking = " " + lacking + " ";
    this.words = new ArrayDeque<>(words);
  }

  public Arguments parse() {
    return parse(false);
  }

  /** With {@code allowsLateOptions}, only {@code --} ends the options. */
  public Arguments parse(boolean allowsLateOptions) {
    List<String> operands = new ArrayList<>();
    while (nextIsOption() || (allowsLateOptions && !words.isEmpty())) {
      boolean isOperand = !nextIsOption();
      String word = words.remove();
      if (isOperand) {
        operands.add(word);
      } else if (word.equals("--")) {
        break;
      } else if (word.startsWith("--")) {
        parseLong(word.substring(2));
      } else {
        parseShort(word.substring(1));
      }
    }
    operands.addAll(words);
    return new Arguments(List.copyOf(uses), List.copyOf(operands));
  }

  private boolean nextIsOption() {
    return !words.isEmpty() && words.element().startsWith("-") && words.element().length() > 1;
  }

  private void parseShort(String letters) {
    for (int i = 0; i < letters.length(); i++) {
      Option option = withLetter(letters.charAt(i));
      if (option.value() != Value.NONE) {
        add(option, letters.substring(i + 1), i + 1 < letters.length());
        return;
      }
      add(option, "", false);
    }
  }

  private Option withLetter(char letter) {
    for (Option option : options) {
      if (option.letter() == letter) {
        return option;
      }
    }
    throw unknown("-" + letter);
  }

  private void parseLong(String word) {
    int equals = word.indexOf('=');
    String name = equals < 0 ? word : word.substring(0, equals);
    List<Use> matches = matches(name, true);
    if (matches.isEmpty()) {
      matches = matches(name, false);
    }
    if (matches.isEmpty() || isLacking("--" + name)) {
      throw unknown("--" + name);
    } else if (matches.size() > 1) {
      throw new Failure(
          "the option --"
              + name
              + " is ambiguous: it could be "
              + matches.get(0).option()
              + " or "
              + matches.get(1).option());
    }
    Use use = matches.getFirst();
    if (equals >= 0 && (use.option().value() == Value.NONE || !use.isOn())) {
      throw new Failure("the option --" + name + " takes no value");
    } else if (use.isOn()) {
      add(use.option(), equals < 0 ? "" : word.substring(equals + 1), equals >= 0);
    } else {
      uses.add(use);
    }
  }

  private List<Use> matches(String typed, boolean inFull) {
    List<Use> matches = new ArrayList<>();
    for (Option option : options) {
      String name = option.name();
      String opposite = name.startsWith("no-") ? name.substring(3) : "no-" + name;
      if (name.isEmpty() || typed.isEmpty()) {
        continue;
      }
      if (inFull ? name.equals(typed) : name.startsWith(typed)) {
        matches.add(new Use(option, "", true));
      } else if (inFull
          ? opposite.equals(typed)
          : typed.startsWith("no-") && opposite.startsWith(typed)) {
        matches.add(new Use(option, "", false));
      }
    }
    return matches;
  }

  private void add(Option option, String glued, boolean isGlued) {
    boolean takesNext =
        !isGlued
            && switch (option.value()) {
              case REQUIRED -> true;
              case OPTIONAL -> !words.isEmpty() && !nextIsOption();
              case NONE, GLUED -> false;
            };
    if (takesNext && words.isEmpty()) {
      throw new Failure("the option " + option + " needs a value");
    }
    uses.add(new Use(option, takesNext ? words.remove() : glued, true));
  }

  private boolean isLacking(String option) {
    return lacking.contains(" " + option + " ");
  }

  private Failure unknown(String option) {
    String fault =
        isLacking(option) || isLacking(option.replaceFirst("^--no-", "--"))
            ? "perf's option " + option + " is not supported"
            : "unknown option " + option;
    String name = command.substring(command.lastIndexOf(' ') + 1);
    String alternative = isLacking(option) ? Alternatives.to(name, option) : null;
    if (alternative != null) {
      return new Failure(fault + "; " + alternative);
    }
    return new Failure(fault + "; `" + command + " --help` lists the options");
  }
}
