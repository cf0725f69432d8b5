package dev.unspool.cli.options;

import dev.unspool.base.Failure;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A parsed command line. Where an option is given twice, the last one counts. */
public record Arguments(List<Use> uses, List<String> operands) {
  /** {@code value} is empty where there is none; {@code isOn} is false for a negated option. */
  public record Use(Option option, String value, boolean isOn) {
    /** In a list between commas, this and a path stand for the lines of that file. */
    public static final String FROM_FILE = "file://";

    /** The files that its value names. */
    public List<String> files() {
      List<String> files = new ArrayList<>();
      if (option.valueName().equals("FILE")) {
        files.add(value);
      }
      for (String item : value.split(",", -1)) {
        if (item.startsWith(FROM_FILE)) {
          files.add(item.substring(FROM_FILE.length()));
        }
      }
      return files;
    }
  }

  public boolean has(Option option) {
    return isOn(option, false);
  }

  public boolean isOn(Option option, boolean byDefault) {
    Use use = last(option);
    return use == null ? byDefault : use.isOn();
  }

  /** What those of these switches that are on stand for. */
  public <T> Set<T> switchedOn(Map<Option, T> meanings, Option... onByDefault) {
    Set<T> chosen = new HashSet<>();
    for (Map.Entry<Option, T> meaning : meanings.entrySet()) {
      if (isOn(meaning.getKey(), List.of(onByDefault).contains(meaning.getKey()))) {
        chosen.add(meaning.getValue());
      }
    }
    return chosen;
  }

  public @Nullable String value(Option option) {
    Use use = last(option);
    return use == null || !use.isOn() ? null : use.value();
  }

  public String value(Option option, String byDefault) {
    String value = value(option);
    return value == null ? byDefault : value;
  }

  /** The same line, with a value for an option that the user has left out. */
  public Arguments withDefault(Option option, String value) {
    List<Use> all = new ArrayList<>(uses);
    all.addFirst(new Use(option, value, true));
    return new Arguments(all, operands);
  }

  public void forbidBoth(Option one, Option other) {
    if (has(one) && has(other)) {
      throw new Failure(one + " and " + other + " exclude each other");
    }
  }

  /** Every value of an option that may be repeated. */
  public List<String> values(Option option) {
    List<String> values = new ArrayList<>();
    for (Use use : uses) {
      if (use.option().equals(option) && use.isOn()) {
        values.add(use.value());
      }
    }
    return values;
  }

  /** A whole number from {@code least} to {@code most}. */
  public long number(Option option, long least, long most, long byDefault) {
    String value = value(option);
    try {
      long number = value == null ? byDefault : Long.parseLong(value);
      if (value == null || (number >= least && number <= most)) {
        return number;
      }
    } catch (NumberFormatException _) {
      // The message below fits this too.
    }
    throw new Failure(
        option + " " + value + ": a number from " + least + " to " + most + " is due");
  }

  private @Nullable Use last(Option option) {
    for (Use use : uses.reversed()) {
      if (use.option().equals(option)) {
        return use;
      }
    }
    return null;
  }
}
